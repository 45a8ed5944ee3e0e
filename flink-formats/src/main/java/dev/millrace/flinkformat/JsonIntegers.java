package dev.millrace.flinkformat;

import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.IntegerReader;
import dev.millrace.core.value.ValueReader;
import dev.millrace.rowdata.FlinkTypes;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.flink.table.types.logical.LogicalType;

/** Whole numbers, bare or in quotes. They are the commonest values, and are converted while their bytes are in cache. */
final class JsonIntegers implements JsonColumn {
    private final IntegerReader reader;
    private final Nulls nulls = new Nulls();
    private long[] values = {};

    JsonIntegers(LogicalType type) {
        reader = (IntegerReader) ValueReader.of(FlinkTypes.heldAs(type), ZoneOffset.UTC);
    }

    @Override
    public void begin(int capacity) {
        nulls.begin(capacity);
        values = new long[capacity];
    }

    @Override
    public void grow(int capacity) {
        nulls.grow(capacity);
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    public int read(JsonText json, int start, int slot) {
        int quotes = json.at(start) == '"' ? 1 : 0;
        int after = quotes == 1 ? json.afterString(start) : json.afterInteger(start);
        if (after == JsonText.UNUSUAL
                || !PlainType.readsInteger(reader, json.bytes(), start + quotes, after - quotes)) {
            return JsonText.UNUSUAL;
        }
        nulls.found(slot);
        values[slot] = reader.longValue();
        return after;
    }

    @Override
    public Vector finish(byte[] bytes, int count, BitSet doubtful) {
        return new LongVector(values, nulls.flags(count), count);
    }
}
