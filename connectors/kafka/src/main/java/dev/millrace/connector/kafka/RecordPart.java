package dev.millrace.connector.kafka;

import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** What a record has besides its value, as a batch holds it. */
enum RecordPart {
    KEY,
    /** Whether the value is null. */
    TOMBSTONE,
    TOPIC,
    PARTITION,
    HEADERS,
    LEADER_EPOCH,
    OFFSET,
    TIMESTAMP,
    TIMESTAMP_TYPE;

    /** The records are of one partition, and there is at least one. */
    Vector read(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
        return switch (this) {
            case KEY -> keys(records);
            case TOMBSTONE -> longs(records, record -> record.value() == null ? 1 : 0);
            case TOPIC -> Vector.repeat(Storage.BYTES, Text.of(records.get(0).topic()), records.size());
            case PARTITION -> longs(records, ConsumerRecord::partition);
            case HEADERS -> boxes(records, Storage.OBJECT, RecordPart::headers);
            case LEADER_EPOCH ->
                boxes(
                        records,
                        Storage.LONG,
                        record -> record.leaderEpoch().map(Integer::longValue).orElse(null));
            case OFFSET -> longs(records, ConsumerRecord::offset);
            case TIMESTAMP -> longs(records, record -> record.timestamp() * Times.MICROS_PER_MILLI);
            case TIMESTAMP_TYPE ->
                boxes(
                        records,
                        Storage.BYTES,
                        record -> Text.of(record.timestampType().toString()));
        };
    }

    private static Vector keys(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
        BytesVector keys = new BytesVector(records.size());
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
            ByteBuffer key = record.key();
            if (key == null) {
                keys.appendNull();
            } else {
                keys.append(key.array(), key.arrayOffset() + key.position(), key.arrayOffset() + key.limit());
            }
        }
        return keys;
    }

    /** Of a name that is repeated, the last value counts. */
    private static Map<Text, @Nullable Text> headers(ConsumerRecord<?, ?> record) {
        Map<Text, @Nullable Text> headers = new LinkedHashMap<>();
        record.headers()
                .forEach(header ->
                        headers.put(Text.of(header.key()), header.value() == null ? null : Text.of(header.value())));
        return headers;
    }

    private static <R> Vector longs(List<R> records, ToLongFunction<R> part) {
        long[] values = new long[records.size()];
        Arrays.setAll(values, row -> part.applyAsLong(records.get(row)));
        return new LongVector(values, null, values.length);
    }

    private static <R> Vector boxes(List<R> records, Storage storage, Function<R, @Nullable Object> part) {
        Vector values = Vector.create(storage, records.size());
        records.forEach(record -> values.appendBoxed(part.apply(record)));
        return values;
    }
}
