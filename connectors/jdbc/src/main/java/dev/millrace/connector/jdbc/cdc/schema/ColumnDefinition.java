package dev.millrace.connector.jdbc.cdc.schema;

import java.util.List;

/**
 * What reading a column's values depends on.
 *
 * @param size an integer's bytes, a decimal's digits, a BIT's bits, a string's greatest length, or the digits after a
 *     second's point
 * @param scale the digits after a number's point; -1 for a floating number that is not rounded
 * @param charset empty unless the kind has one
 * @param labels those of an ENUM or SET
 * @param generated whether an expression gives its values
 */
public record ColumnDefinition(
        String name,
        ColumnKind kind,
        long size,
        int scale,
        boolean unsigned,
        String charset,
        List<String> labels,
        boolean nullable,
        boolean generated) {

    public boolean isNamed(String other) {
        return name.equalsIgnoreCase(other);
    }

    public ColumnDefinition withLabels(List<String> newLabels) {
        return new ColumnDefinition(name, kind, size, scale, unsigned, charset, newLabels, nullable, generated);
    }

    ColumnDefinition renamed(String newName) {
        return new ColumnDefinition(newName, kind, size, scale, unsigned, charset, labels, nullable, generated);
    }

    ColumnDefinition notNull() {
        return new ColumnDefinition(name, kind, size, scale, unsigned, charset, labels, false, generated);
    }

    ColumnDefinition convertedTo(String newCharset) {
        return kind.hasCharset()
                ? new ColumnDefinition(name, kind, size, scale, unsigned, newCharset, labels, nullable, generated)
                : this;
    }

    /**
     * Whether every value reads the same once the column is redefined. ALTER TABLE converts rows without logging them.
     *
     * @param strict whether MySQL would have failed, and not put in a default, had it met a NULL
     */
    boolean keepsValuesAs(ColumnDefinition next, boolean strict) {
        if (generated || next.generated || (nullable && !next.nullable && (!strict || kind == ColumnKind.TIMESTAMP))) {
            return false;
        }
        if (kind != next.kind && !(kind == ColumnKind.CHAR && next.kind == ColumnKind.TEXT)) {
            return false;
        }
        return switch (kind) {
            case INTEGER -> unsigned == next.unsigned ? next.size >= size : unsigned && next.size > size;
            case FLOAT, DOUBLE, DECIMAL -> next.size >= size && next.scale == scale && (unsigned || !next.unsigned);
            case CHAR, TEXT ->
                next.size >= size && (next.charset.equals(charset) || next.charset.equals(MySqlCharsets.UNICODE));
            case BYTES, TIME -> next.size >= size;
            case ENUM -> next.labels.containsAll(labels);
            case SET -> next.labels.stream().filter(labels::contains).toList().equals(labels);
            case BIT, BINARY, YEAR, DATE, DATETIME, TIMESTAMP, JSON, GEOMETRY -> next.size == size;
            case UNKNOWN -> false;
        };
    }
}
