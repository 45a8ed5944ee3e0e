package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.ValueText;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.JsonFormatOptionsUtil;
import org.apache.flink.table.types.logical.RowType;

/** Writes a JSON object. Text with a rare control character, or one that Flink writes as a surrogate pair, is left to it. */
final class PlainJsonWriter extends PlainWriter {
    private static final byte[] NULL = "null".getBytes(UTF_8);

    private final byte[][] keys;
    private final boolean omitsNulls;
    private final boolean hasPlainKeys;

    PlainJsonWriter(Configuration options, RowType columns) {
        super(columns, timeSeparator(options), !options.get(JsonFormatOptions.ENCODE_DECIMAL_AS_PLAIN_NUMBER));
        omitsNulls = options.get(JsonFormatOptions.ENCODE_IGNORE_NULL_FIELDS);
        keys = new byte[columns.getFieldCount()][];
        boolean plain = true;
        for (int column = 0; column < keys.length; column++) {
            byte[] name = columns.getFieldNames().get(column).getBytes(UTF_8);
            ByteBuilder key = new ByteBuilder();
            plain &= writeText(name, 0, name.length, key);
            key.appendAscii(':');
            keys[column] = key.toByteArray();
        }
        hasPlainKeys = plain;
    }

    /** What stands between a timestamp's date and its time. */
    static char timeSeparator(Configuration options) {
        return options.get(JsonFormatOptions.TIMESTAMP_FORMAT).equals(JsonFormatOptionsUtil.ISO_8601) ? 'T' : ' ';
    }

    @Override
    boolean write(Batch rows, int row, ByteBuilder out) {
        out.appendAscii('{');
        int first = out.length();
        for (int column = 0; column < keys.length; column++) {
            Vector values = rows.column(column);
            boolean isNull = values.isNull(row);
            if (isNull && omitsNulls) {
                continue;
            }
            if (out.length() > first) {
                out.appendAscii(',');
            }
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
}
