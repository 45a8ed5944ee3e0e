package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.JsonFormatOptionsUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Writes a JSON object. Text with a rare control character, or one that Flink writes as a surrogate pair, is left to it. */
final class PlainJsonWriter extends PlainWriter {
    private static final byte[] NULL = "null".getBytes(UTF_8);

    private final int width;
    private final LogicalTypeRoot[] roots;

    /** For each nested column, where the columns of its parts begin. */
    private final int[] firstParts;

    /** For each column that is a field, its name and a colon. */
    private final byte[][] keys;

    private final boolean omitsNulls;
    private boolean hasPlainKeys = true;

    PlainJsonWriter(Configuration options, RowType columns) {
        this(options, columns, withParts(columns));
    }

    private PlainJsonWriter(Configuration options, RowType row, List<LogicalType> columns) {
        super(columns, timeSeparator(options), !options.get(JsonFormatOptions.ENCODE_DECIMAL_AS_PLAIN_NUMBER));
        omitsNulls = options.get(JsonFormatOptions.ENCODE_IGNORE_NULL_FIELDS);
        width = row.getFieldCount();
        roots = columns.stream().map(LogicalType::getTypeRoot).toArray(LogicalTypeRoot[]::new);
        firstParts = new int[columns.size()];
        keys = new byte[columns.size()][];
        spellKeys(row, 0);
        int nextPart = width;
        for (int column = 0; column < columns.size(); column++) {
            firstParts[column] = nextPart;
            if (columns.get(column) instanceof RowType fields) {
                spellKeys(fields, nextPart);
            }
            nextPart += columns.get(column).getChildren().size();
        }
    }

    /** What stands between a timestamp's date and its time. */
    static char timeSeparator(Configuration options) {
        return options.get(JsonFormatOptions.TIMESTAMP_FORMAT).equals(JsonFormatOptionsUtil.ISO_8601) ? 'T' : ' ';
    }

    @Override
    boolean write(Batch rows, int row, ByteBuilder out) {
        out.appendAscii('{');
        int first = out.length();
        for (int column = 0; column < width; column++) {
            Vector values = rows.column(column);
            boolean isNull = values.isNull(row);
            if (isNull && omitsNulls) {
                continue;
            }
            separate(first, out);
            out.append(keys[column]);
            if (isNull) {
                out.append(NULL);
            } else if (!writeValue(column, values, row, out)) {
                return false;
            }
        }
        out.appendAscii('}');
        return hasPlainKeys;
    }

    @Override
    boolean writeBoxed(int column, Object box, ByteBuilder out) {
        return switch (roots[column]) {
            case ROW -> writeRow(firstParts[column], (List<?>) box, out);
            case ARRAY -> writeArray(firstParts[column], (List<?>) box, out);
            case MAP -> writeMap(firstParts[column], (Map<?, ?>) box, out);
            default -> super.writeBoxed(column, box, out);
        };
    }

    @Override
    boolean writeText(byte[] bytes, int start, int end, ByteBuilder out) {
        boolean needsEscapes = false;
        for (int index = start; index < end; index++) {
            int unit = bytes[index] & 0xFF;
            if (unit >= 0xF0 || (unit < ' ' && unit != '\n' && unit != '\r' && unit != '\t')) {
                return false;
            }
            needsEscapes |= unit < ' ' || unit == '"' || unit == '\\';
        }
        if (needsEscapes) {
            ValueText.appendQuoted(bytes, start, end, out);
        } else {
            out.appendAscii('"');
            out.append(bytes, start, end);
            out.appendAscii('"');
        }
        return true;
    }

    private boolean writeRow(int firstField, List<?> fields, ByteBuilder out) {
        out.appendAscii('{');
        int first = out.length();
        boolean plain = true;
        for (int field = 0; field < fields.size(); field++) {
            if (fields.get(field) != null || !omitsNulls) {
                separate(first, out);
                out.append(keys[firstField + field]);
                plain &= writePart(firstField + field, fields.get(field), out);
            }
        }
        out.appendAscii('}');
        return plain;
    }

    private boolean writeArray(int elementColumn, List<?> elements, ByteBuilder out) {
        out.appendAscii('[');
        int first = out.length();
        boolean plain = true;
        for (Object element : elements) {
            separate(first, out);
            plain &= writePart(elementColumn, element, out);
        }
        out.appendAscii(']');
        return plain;
    }

    /** What becomes of a NULL key is left to Flink's options. */
    private boolean writeMap(int keyColumn, Map<?, ?> map, ByteBuilder out) {
        out.appendAscii('{');
        int first = out.length();
        boolean plain = true;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            separate(first, out);
            plain &= entry.getKey() != null && writePart(keyColumn, entry.getKey(), out);
            out.appendAscii(':');
            plain &= writePart(keyColumn + 1, entry.getValue(), out);
        }
        out.appendAscii('}');
        return plain;
    }

    private boolean writePart(int column, @Nullable Object box, ByteBuilder out) {
        if (box == null) {
            out.append(NULL);
            return true;
        }
        return writeBoxed(column, box, out);
    }

    private void spellKeys(RowType row, int firstField) {
        for (int field = 0; field < row.getFieldCount(); field++) {
            byte[] name = row.getFields().get(field).getName().getBytes(UTF_8);
            ByteBuilder key = new ByteBuilder();
            hasPlainKeys &= writeText(name, 0, name.length, key);
            key.appendAscii(':');
            keys[firstField + field] = key.toByteArray();
        }
    }

    private static void separate(int first, ByteBuilder out) {
        if (out.length() > first) {
            out.appendAscii(',');
        }
    }

    /** The row's own columns, and then one for each part of a nested column, level by level. */
    private static List<LogicalType> withParts(RowType row) {
        List<LogicalType> columns = new ArrayList<>(row.getChildren());
        for (int column = 0; column < columns.size(); column++) {
            columns.addAll(columns.get(column).getChildren());
        }
        return columns;
    }
}
