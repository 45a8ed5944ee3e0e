package dev.millrace.flinkformat;

import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.ByteBuilder;
import java.util.BitSet;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Strings, and the other scalars but integers. Strings stay in their messages, unless one of the batch has an escape. */
final class JsonScalars implements JsonColumn {
    /** With no more characters and no exponent, a number gives the same FLOAT whether or not it is a DOUBLE first. */
    private static final int MAX_FLOAT_BYTES = 14;

    private final PlainFields fields;
    private final boolean isFloat;
    private final boolean throughTree;
    private final BitSet escaped = new BitSet();

    JsonScalars(LogicalType type, Reading reading) {
        fields = new PlainFields(new PlainType(type, reading.timeSeparator()));
        isFloat = type.is(LogicalTypeRoot.FLOAT);
        throughTree = reading.throughTree();
    }

    @Override
    public void begin(int capacity) {
        fields.begin(capacity);
        escaped.clear();
    }

    @Override
    public void grow(int capacity) {
        fields.grow(capacity);
    }

    @Override
    public int read(JsonText json, int start, int slot) {
        int quotes = json.at(start) == '"' ? 1 : 0;
        int after = quotes == 1 ? json.afterString(start) : json.afterBareValue(start);
        if (after == JsonText.UNUSUAL || (throughTree && quotes == 0 && !survivesTree(json, start, after))) {
            return JsonText.UNUSUAL;
        }
        fields.set(slot, start + quotes, after - quotes);
        if (json.hasEscape(start)) {
            escaped.set(slot);
        }
        return after;
    }

    @Override
    public Vector finish(byte[] bytes, int count, BitSet doubtful) {
        BytesVector texts = fields.texts(bytes, count);
        return fields.type().convert(escaped.isEmpty() ? texts : unescaped(texts, doubtful), doubtful);
    }

    private BytesVector unescaped(BytesVector texts, BitSet doubtful) {
        int[] starts = texts.starts();
        int[] ends = texts.ends();
        ByteBuilder out = new ByteBuilder(fields.type().isText() ? Math.toIntExact(texts.byteSize()) : texts.size());
        for (int slot = 0; slot < texts.size(); slot++) {
            int start = out.length();
            if (escaped.get(slot)) {
                if (!JsonText.unescape(texts.bytes(), starts[slot], ends[slot], out)) {
                    doubtful.set(slot);
                }
            } else if (!texts.isNull(slot)) {
                out.append(texts.bytes(), starts[slot], ends[slot]);
            }
            starts[slot] = start;
            ends[slot] = out.length();
        }
        return new BytesVector(out.bytes(), starts, ends, texts.nulls(), texts.size());
    }

    /** A tree respells fractions, may drop the sign of zero, and may round a FLOAT twice. */
    private boolean survivesTree(JsonText json, int start, int end) {
        boolean fraction = false;
        boolean exponent = false;
        boolean zero = true;
        for (int index = start; index < end && !exponent; index++) {
            int character = json.at(index);
            fraction |= character == '.';
            exponent = character == 'e' || character == 'E';
            zero &= character < '1' || character > '9';
        }
        if (json.at(start) > '9') {
            return true;
        } else if (fields.type().isText()
                ? fraction || exponent
                : isFloat && (exponent || end - start > MAX_FLOAT_BYTES)) {
            return false;
        }
        return !zero || json.at(start) != '-';
    }
}
