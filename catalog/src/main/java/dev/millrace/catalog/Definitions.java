package dev.millrace.catalog;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks up what queries name. */
public interface Definitions {
    Optional<Definition> find(ObjectName name);

    /** The same for the target of an INSERT, which may have other columns than a query sees. */
    default Optional<Definition> findTarget(ObjectName name) {
        return find(name);
    }

    /** Every name in a database, for suggesting the nearest. */
    List<ObjectName> names(String database);

    /** Just these. */
    static Definitions of(Collection<? extends Definition> definitions) {
        return new Definitions() {
            @Override
            public Optional<Definition> find(ObjectName name) {
                return definitions.stream()
                        .filter(definition -> definition.name().equals(name))
                        .map(Definition.class::cast)
                        .findAny();
            }

            @Override
            public List<ObjectName> names(String database) {
                return definitions.stream()
                        .map(Definition::name)
                        .filter(name -> name.database().equals(database))
                        .toList();
            }
        };
    }

    /** These, and those of the others that they do not hide. */
    default Definitions over(Definitions others) {
        Definitions these = this;
        return new Definitions() {
            @Override
            public Optional<Definition> find(ObjectName name) {
                return these.find(name).or(() -> others.find(name));
            }

            @Override
            public List<ObjectName> names(String database) {
                return Stream.concat(these.names(database).stream(), others.names(database).stream())
                        .distinct()
                        .toList();
            }
        };
    }
}
