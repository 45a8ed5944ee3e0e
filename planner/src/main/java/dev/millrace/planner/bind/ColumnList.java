package dev.millrace.planner.bind;

import dev.millrace.catalog.ObjectName;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.sql.tree.Name;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the columns that a list in a statement names, each at most once. */
public final class ColumnList {
    private ColumnList() {}

    /** {@code noun} says what the candidates are, such as "column". */
    public static List<Column> find(List<Name> names, List<Column> candidates, String noun, ObjectName owner) {
        List<String> known = candidates.stream().map(Column::name).toList();
        Numbering<String> positions = Numbering.of(known);
        Set<Column> listed = new LinkedHashSet<>();
        for (Name name : names) {
            int index = positions.indexOf(name.text());
            if (index < 0) {
                throw new MillraceException(
                        name.span(),
                        "there is no " + noun + " " + name.text() + " in " + owner.name(),
                        Scope.choices(name.text(), known, noun + "s"));
            }
            if (!listed.add(candidates.get(index))) {
                throw new MillraceException(name.span(), noun + " " + name.text() + " is listed twice", null);
            }
        }
        return List.copyOf(listed);
    }

    public static String names(List<Column> columns) {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }
}
