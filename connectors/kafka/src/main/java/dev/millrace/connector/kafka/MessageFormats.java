package dev.millrace.connector.kafka;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.flinkformat.FlinkFormat;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Which of a table's columns are in its messages' keys and values, and in what formats.
 *
 * @param key null if keys are neither read nor written
 */
record MessageFormats(Side value, @Nullable Side key) {
    /**
     * A key or a value.
     *
     * @param columns the table's column for each of the fields
     */
    record Side(FlinkFormat format, RowType fields, List<Integer> columns) {
        boolean isRaw() {
            return format.identifier().equals("raw");
        }
    }

    static MessageFormats of(TableOptions options) {
        DeclaredTable table = options.table();
        String prefix = options.text("key.fields-prefix").orElse("");
        boolean exceptKey =
                options.choice("value.fields-include", "ALL", "EXCEPT_KEY").equals("EXCEPT_KEY");
        if (!prefix.isEmpty() && !exceptKey) {
            throw options.problem(
                    "has a 'key.fields-prefix', but its values hold the keys' columns too",
                    "Set 'value.fields-include' to 'EXCEPT_KEY'.");
        }
        List<Integer> keyColumns = keyColumns(options);
        List<Integer> valueColumns = IntStream.range(0, table.columns().getFieldCount())
                .filter(column -> !exceptKey || !keyColumns.contains(column))
                .boxed()
                .toList();
        Side value = side(options, valueFormat(options), valueColumns, "");
        Side key = keyColumns.isEmpty() ? null : side(options, format(options, "key."), keyColumns, prefix);
        if (key != null) {
            refuseChanges(options, key, "keys");
        }
        if (options.upsert()) {
            refuseChanges(options, value, "values");
        } else if (!table.primaryKey().isEmpty() && !value.format().changes().hasKinds()) {
            throw options.problem(
                    "cannot have a PRIMARY KEY, since nothing keeps the rows of a 'kafka' table in "
                            + value.format().identifier() + " unique",
                    "Use the 'upsert-kafka' connector, or leave the key out.");
        }
        return new MessageFormats(value, key);
    }

    Set<String> optionNames() {
        Set<String> names = new HashSet<>(value.format().optionNames());
        if (key != null) {
            names.addAll(key.format().optionNames());
        }
        return names;
    }

    private static List<Integer> keyColumns(TableOptions options) {
        DeclaredTable table = options.table();
        if (options.upsert()) {
            if (table.primaryKey().isEmpty()) {
                throw options.problem(
                        "needs a PRIMARY KEY, which says what its messages' keys hold",
                        "Add PRIMARY KEY (…) NOT ENFORCED to its columns.");
            }
            return table.primaryKey();
        } else if (options.text("key.format").isEmpty()
                && options.text("key.fields").isEmpty()) {
            return List.of();
        }
        List<String> names = table.columns().getFieldNames();
        List<Integer> columns = new ArrayList<>();
        for (String name : TableOptions.list(options.required("key.fields"))) {
            if (!names.contains(name)) {
                throw options.problem(
                        "has no physical column '" + name + "' for 'key.fields'",
                        "Choose among " + String.join(", ", names) + ", with semicolons between them.");
            }
            columns.add(names.indexOf(name));
        }
        return columns;
    }

    private static FlinkFormat valueFormat(TableOptions options) {
        boolean longName = options.upsert() || options.text("value.format").isPresent();
        if (longName && options.text("format").isPresent()) {
            throw options.problem("has both 'format' and 'value.format'", "Keep one of them.");
        }
        return format(options, longName ? "value." : "");
    }

    /** An option under the wrong prefix would change what messages mean, so it is not just noted. */
    private static FlinkFormat format(TableOptions options, String prefix) {
        String identifier = options.required(prefix + "format");
        FlinkFormat format = FlinkFormat.of(
                identifier, prefix + identifier + ".", options.table().options());
        for (String name : prefix.equals("key.") ? Set.<String>of() : format.optionNames()) {
            String mistaken = prefix.isEmpty() ? "value." + name : name.substring(prefix.length());
            if (options.text(mistaken).isPresent()) {
                throw options.problem(
                        "has '" + prefix + "format', so it cannot have the option '" + mistaken + "'",
                        "Call it '" + name + "'.");
            }
        }
        return format;
    }

    private static Side side(TableOptions options, FlinkFormat format, List<Integer> columns, String prefix) {
        List<RowType.RowField> fields = new ArrayList<>();
        for (int column : columns) {
            RowType.RowField field = options.table().columns().getFields().get(column);
            if (!field.getName().startsWith(prefix)) {
                throw options.problem(
                        "has the key column " + field.getName() + ", which lacks the 'key.fields-prefix'",
                        "Call it " + prefix + field.getName() + ".");
            }
            fields.add(new RowType.RowField(field.getName().substring(prefix.length()), field.getType()));
        }
        return new Side(format, new RowType(fields), List.copyOf(columns));
    }

    private static void refuseChanges(TableOptions options, Side side, String what) {
        if (side.format().changes().hasKinds()) {
            throw options.problem(
                    "cannot have " + what + " in " + side.format().identifier() + ", which holds changes",
                    "Use csv, json or raw.");
        }
    }
}
