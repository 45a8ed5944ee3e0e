package dev.millrace.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.ValueText;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Hive's delimited layout. Level 0 separates fields. An ARRAY or STRUCT separates its parts at the next level, and a MAP
 * takes two levels: one between entries, and one between a key and its value.
 */
final class Delimiters implements Layout {
    /** The field delimiter of a message that is one field. */
    static final String NONE = "";

    private static final int LEVELS = 8;

    private final byte[][] separators;
    private final int escape;
    private final byte[] nullText;

    Delimiters(String fields, String items, String mapKeys, int escape, String nullText) {
        this(
                Stream.of(fields, items, mapKeys, "\4", "\5", "\6", "\7", "\10")
                        .map(separator -> separator.getBytes(UTF_8))
                        .toArray(byte[][]::new),
                escape,
                nullText.getBytes(UTF_8));
    }

    private Delimiters(byte[][] separators, int escape, byte[] nullText) {
        this.separators = separators;
        this.escape = escape;
        this.nullText = nullText;
    }

    Delimiters escapedBy(char character) {
        return new Delimiters(separators, character, nullText);
    }

    /** Refuses delimiters by which these columns could not be told apart. */
    void check(List<Column> columns) {
        for (Column column : columns) {
            if (depth(column.type()) >= LEVELS) {
                throw new MillraceException(
                        "column " + column.name() + " is nested too deeply for delimited text",
                        "Delimited text has " + (LEVELS - 1) + " levels, of which a MAP takes two. Use JsonSerDe.");
            }
        }
        int used = 1
                + columns.stream()
                        .mapToInt(column -> depth(column.type()))
                        .max()
                        .orElse(0);
        for (int level = separators[0].length == 0 ? 1 : 0; level < used; level++) {
            byte[] separator = separators[level];
            String name = "the delimiter " + show(separator);
            refuseIf(Lines.lineEnd(separator, 0, separator.length) < separator.length, name + " holds a line end");
            refuseIf(contains(nullText, separator), name + " is part of the text for NULL");
            refuseIf(
                    escape != NO_ESCAPE
                            && (contains(separator, new byte[] {(byte) escape})
                                    || Character.isLetter(Math.max(separator[0], 0))),
                    name + " cannot be escaped, since it begins with a letter or holds the escape character");
            for (int inner = level + 1; inner < used; inner++) {
                refuseIf(contains(separators[inner], separator), name + " is used at two levels");
            }
        }
        refuseIf(Lines.lineEnd(nullText, 0, nullText.length) < nullText.length, "the text for NULL holds a line end");
        refuseIf(
                escape != NO_ESCAPE && Character.isLetterOrDigit(escape),
                "the escape character is a letter or a digit");
    }

    @Override
    public Splitter splitter(List<Column> columns, List<Integer> wanted) {
        return escape == NO_ESCAPE
                ? new DelimitedSplitter(this, columns.size(), wanted)
                : new EscapedSplitter(this, columns, wanted);
    }

    @Override
    public NestedReader nestedReader(Scalars scalars) {
        return new DelimitedNestedReader(this, scalars);
    }

    @Override
    public RowWriter writer(List<Column> columns, boolean lines) {
        return new DelimitedWriter(this, columns, lines);
    }

    @Override
    public byte[] fieldDelimiter() {
        return separators[0];
    }

    @Override
    public RowCutter.Edges edges() {
        return RowCutter.Edges.LINES;
    }

    byte[] separator(int level) {
        return separators[level];
    }

    int escape() {
        return escape;
    }

    byte[] nullText() {
        return nullText;
    }

    boolean isNullText(byte[] bytes, int start, int end) {
        return end - start == nullText.length && Arrays.equals(bytes, start, end, nullText, 0, nullText.length);
    }

    /** The index of the level's first separator that is not escaped, or {@code end}. */
    int find(int level, byte[] bytes, int start, int end) {
        byte[] separator = separators[level];
        int index = separator.length == 0 ? end : start;
        while (index < end) {
            if (bytes[index] == separator[0] && startsWith(bytes, index, end, separator)) {
                return index;
            }
            index += bytes[index] == escape ? 2 : 1;
        }
        return end;
    }

    void appendUnescaped(byte[] bytes, int start, int end, ByteBuilder out) {
        int index = start;
        while (index < end) {
            byte character = bytes[index++];
            if (character == escape && index < end) {
                character = bytes[index++];
                character = character == 'n' ? (byte) '\n' : character == 'r' ? (byte) '\r' : character;
            }
            out.append(character);
        }
    }

    static boolean startsWith(byte[] bytes, int start, int end, byte[] prefix) {
        return end - start >= prefix.length
                && Arrays.equals(bytes, start, start + prefix.length, prefix, 0, prefix.length);
    }

    static String show(byte[] separator) {
        ByteBuilder out = new ByteBuilder();
        ValueText.appendQuoted(separator, 0, separator.length, out);
        return out.toString();
    }

    /** How many levels a type takes. */
    static int depth(DataType type) {
        if (type instanceof DataType.ArrayOf array) {
            return 1 + depth(array.element());
        } else if (type instanceof DataType.MapOf map) {
            return 2 + Math.max(depth(map.key()), depth(map.value()));
        } else if (type instanceof DataType.StructOf struct) {
            return 1
                    + struct.fields().stream()
                            .mapToInt(field -> depth(field.type()))
                            .max()
                            .orElse(0);
        }
        return 0;
    }

    private static boolean contains(byte[] text, byte[] part) {
        return IntStream.range(0, text.length).anyMatch(index -> startsWith(text, index, text.length, part));
    }

    private static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw new MillraceException(message, "Choose another in ROW FORMAT.");
        }
    }
}
