package dev.millrace.connector.jdbc.cdc.schema;

import java.util.List;
import java.util.Locale;

/** Reads a column's definition, as CREATE TABLE and ALTER TABLE write it. */
final class ColumnParser {
    private static final int MAX_FLOAT_BITS = 24;
    private static final long TINY = (1L << 8) - 1;
    private static final long NORMAL = (1L << 16) - 1;
    private static final long MEDIUM = (1L << 24) - 1;
    private static final long LONG = (1L << 32) - 1;

    private final String name;
    private final Tokens attributes;
    private final List<Tokens> arguments;
    private final String type;
    private final String charset;

    private ColumnParser(Tokens tokens, String tableCharset) {
        name = tokens.next().text();
        boolean national = tokens.take("NATIONAL") || tokens.isAtAny("NCHAR", "NVARCHAR");
        type = takeType(tokens);
        arguments = tokens.takeGroup().split();
        attributes = withoutTail(tokens);
        charset = attributes.charset().orElseGet(() -> national ? "utf8mb3" : impliedCharset(attributes, tableCharset));
    }

    /** Leaves the cursor before the column's attributes. */
    static ColumnDefinition parse(Tokens tokens, String tableCharset) {
        return new ColumnParser(tokens, tableCharset).definition();
    }

    /** Whether an item of a table's definition is a column, and not an index or a constraint. */
    static boolean isAtColumn(Tokens item) {
        return !item.isAtAny(
                "PRIMARY",
                "KEY",
                "INDEX",
                "UNIQUE",
                "FULLTEXT",
                "SPATIAL",
                "CONSTRAINT",
                "FOREIGN",
                "CHECK",
                "PARTITION");
    }

    /** Whether the attributes hold PRIMARY KEY, or KEY alone, which means the same. */
    static boolean isKey(Tokens clause) {
        Tokens attributes = withoutTail(clause);
        return attributes.has("PRIMARY", "KEY") || (attributes.has("KEY") && !attributes.has("UNIQUE", "KEY"));
    }

    /** Leaves out the clauses that hold names, which may be spelled like keywords, and the table's partitioning. */
    static Tokens withoutTail(Tokens tokens) {
        return new Tokens(tokens.rest().stream()
                .takeWhile(token -> !token.is("AFTER") && !token.is("REFERENCES") && !token.is("PARTITION"))
                .toList());
    }

    private static String takeType(Tokens tokens) {
        String word = tokens.next().text().toUpperCase(Locale.ROOT);
        if (word.equals("LONG")) {
            return tokens.take("VARBINARY") ? "MEDIUMBLOB" : "MEDIUMTEXT";
        }
        tokens.take("PRECISION");
        return tokens.take("VARYING") || tokens.take("VARCHAR") ? "VARCHAR" : word;
    }

    private static String impliedCharset(Tokens attributes, String tableCharset) {
        if (attributes.has("ASCII")) {
            return "latin1";
        } else if (attributes.has("UNICODE")) {
            return "ucs2";
        }
        return attributes.has("BYTE") ? MySqlCharsets.BINARY : tableCharset;
    }

    private ColumnDefinition definition() {
        return switch (type) {
            case "TINYINT", "INT1", "BOOL", "BOOLEAN" -> sized(ColumnKind.INTEGER, 1);
            case "SMALLINT", "INT2" -> sized(ColumnKind.INTEGER, 2);
            case "MEDIUMINT", "MIDDLEINT", "INT3" -> sized(ColumnKind.INTEGER, 3);
            case "INT", "INTEGER", "INT4" -> sized(ColumnKind.INTEGER, 4);
            case "BIGINT", "INT8", "SERIAL" -> sized(ColumnKind.INTEGER, 8);
            case "FLOAT", "FLOAT4" ->
                floating(
                        arguments.size() == 1 && argument(0, 0) > MAX_FLOAT_BITS
                                ? ColumnKind.DOUBLE
                                : ColumnKind.FLOAT);
            case "DOUBLE", "FLOAT8", "REAL" -> floating(ColumnKind.DOUBLE);
            case "DECIMAL", "DEC", "NUMERIC", "FIXED" ->
                column(ColumnKind.DECIMAL, argument(0, 10), (int) argument(1, 0), List.of());
            case "BIT" -> sized(ColumnKind.BIT, argument(0, 1));
            case "YEAR", "DATE", "JSON" -> sized(ColumnKind.valueOf(type), 0);
            case "TIME", "DATETIME", "TIMESTAMP" -> sized(ColumnKind.valueOf(type), argument(0, 0));
            case "CHAR", "CHARACTER", "NCHAR" ->
                sized(charset.equals(MySqlCharsets.BINARY) ? ColumnKind.BINARY : ColumnKind.CHAR, argument(0, 1));
            case "VARCHAR", "VARCHARACTER", "NVARCHAR", "TEXT" -> text(argument(0, NORMAL));
            case "TINYTEXT" -> text(TINY);
            case "MEDIUMTEXT" -> text(MEDIUM);
            case "LONGTEXT" -> text(LONG);
            case "BINARY" -> sized(ColumnKind.BINARY, argument(0, 1));
            case "VARBINARY", "BLOB", "VECTOR" -> sized(ColumnKind.BYTES, argument(0, NORMAL));
            case "TINYBLOB" -> sized(ColumnKind.BYTES, TINY);
            case "MEDIUMBLOB" -> sized(ColumnKind.BYTES, MEDIUM);
            case "LONGBLOB" -> sized(ColumnKind.BYTES, LONG);
            case "ENUM", "SET" -> labelled();
            case "GEOMETRY",
                    "POINT",
                    "LINESTRING",
                    "POLYGON",
                    "MULTIPOINT",
                    "MULTILINESTRING",
                    "MULTIPOLYGON",
                    "GEOMETRYCOLLECTION",
                    "GEOMCOLLECTION" -> sized(ColumnKind.GEOMETRY, 0);
            default -> sized(ColumnKind.UNKNOWN, 0);
        };
    }

    private long argument(int index, long fallback) {
        return index < arguments.size()
                ? Long.parseLong(arguments.get(index).peek().text())
                : fallback;
    }

    private ColumnDefinition floating(ColumnKind kind) {
        return column(kind, arguments.size() == 2 ? argument(0, 0) : 0, (int) argument(1, -1), List.of());
    }

    private ColumnDefinition text(long size) {
        return sized(charset.equals(MySqlCharsets.BINARY) ? ColumnKind.BYTES : ColumnKind.TEXT, size);
    }

    /** MySQL drops the spaces at a label's end. */
    private ColumnDefinition labelled() {
        if (arguments.stream().anyMatch(label -> label.peek().type() != Token.Type.QUOTED)) {
            return sized(ColumnKind.UNKNOWN, 0);
        }
        List<String> labels = arguments.stream()
                .map(label -> label.peek().text().replaceFirst(" +\\z", ""))
                .toList();
        return column(ColumnKind.valueOf(type), 0, 0, labels);
    }

    private ColumnDefinition sized(ColumnKind kind, long size) {
        return column(kind, size, 0, List.of());
    }

    private ColumnDefinition column(ColumnKind kind, long size, int scale, List<String> labels) {
        boolean serial = type.equals("SERIAL");
        return new ColumnDefinition(
                name,
                kind,
                size,
                scale,
                serial || attributes.has("UNSIGNED") || attributes.has("ZEROFILL"),
                kind.hasCharset() ? charset : "",
                labels,
                !(serial || attributes.has("NOT", "NULL") || attributes.has("AUTO_INCREMENT") || isKey(attributes)),
                attributes.has("AS"));
    }
}
