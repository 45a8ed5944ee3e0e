package dev.millrace.engine;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.engine.storage.SystemDatabase;
import dev.millrace.flinksql.session.FlinkCommand;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * CREATE, ALTER and DROP of Flink SQL's tables and views. They change no rows, which belong to the outside system. A
 * temporary one lives in the session, and hides a durable one of the same name.
 */
record FlinkDefinitions(Namespace names, StoredData data, DropStatements drops, Consumer<String> notices) {
    void create(FlinkCommand.Create create) {
        if (admit(create)) {
            store(create);
        }
    }

    /** Checks a definition, and returns whether it is new. */
    boolean admit(FlinkCommand.Create create) {
        Definition.Flink definition = create.definition();
        ObjectName name = definition.name();
        SystemDatabase.requireWritable(name.database(), null);
        Optional<Definition> existing = create.temporary()
                ? Optional.ofNullable(temporary().get(name))
                : names.catalog().find(name);
        if (!CreateStatements.isNew(definition, existing, null, create.ifNotExists(), notices)) {
            return false;
        }
        check(definition);
        return true;
    }

    void store(FlinkCommand.Create admitted) {
        if (admitted.temporary()) {
            temporary().put(admitted.definition().name(), admitted.definition());
        } else {
            names.catalog().add(admitted.definition());
        }
    }

    void alter(FlinkCommand.Alter alter) {
        Definition.Flink altered = alter.altered();
        if (!altered.name().equals(alter.name())) {
            names.definitions().find(altered.name()).ifPresent(existing -> {
                throw CreateStatements.exists(existing, null, "", "Choose another name.");
            });
        }
        check(altered);
        if (temporary().remove(alter.name()) != null) {
            temporary().put(altered.name(), altered);
        } else {
            names.catalog().replace(alter.name(), altered);
        }
        DropStatements.tellOfReaders(names.catalog(), alter.name(), notices);
    }

    void drop(FlinkCommand.Drop drop) {
        ObjectName name = drop.name();
        String kind = drop.view() ? "view" : "table";
        boolean isTemporary = temporary().containsKey(name);
        Optional<Definition> found = names.definitions().find(name).filter(each -> isTemporary || !drop.temporary());
        if (found.isEmpty()) {
            if (!drop.ifExists()) {
                notices.accept(
                        "There is no " + (drop.temporary() ? "temporary " : "") + kind + " " + name + " to drop.");
            }
            return;
        } else if (!Namespace.kindOf(found.get()).equals(kind)) {
            String actual = Namespace.kindOf(found.get());
            throw new MillraceException(
                    name + " is a " + actual + ", not a " + kind,
                    "Write DROP " + (actual.endsWith("stream") ? "STREAM" : actual.toUpperCase(Locale.ROOT)) + ".");
        }
        SystemDatabase.requireWritable(name.database(), null);
        if (temporary().remove(name) == null) {
            drops.dropAll(List.of(found.get()));
        }
    }

    private void check(Definition.Flink definition) {
        if (definition instanceof Definition.FlinkTable table) {
            data.check(table, names.state().settings(), notices);
        }
    }

    private Map<ObjectName, Definition> temporary() {
        return names.state().temporary();
    }
}
