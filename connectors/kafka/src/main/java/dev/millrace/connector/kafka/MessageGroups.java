package dev.millrace.connector.kafka;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Messages;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Cuts polled records into {@link Messages}. Kafka's client allocates an array for each fetch and never reuses it, so
 * uncompressed values are left where they are. Decompressed values have an array each, and are copied into one.
 */
final class MessageGroups {
    /** A group ends with the message that takes it to this size. */
    static final int MAX_BYTES = 1 << 20;

    private static final byte[] NO_BYTES = {};

    private MessageGroups() {}

    /** No message: only the position has moved. */
    static Messages none(int partition, long nextPosition, long expired, byte[] bookmark) {
        return new Messages(
                partition,
                NO_BYTES,
                new int[0],
                new int[0],
                new long[0],
                new long[0],
                0,
                nextPosition,
                expired,
                null,
                bookmark);
    }

    /** Adds the records of one partition to {@code groups}. Reading goes on at {@code nextPosition} after them. The parts become the groups' details. */
    static void cut(
            int partition,
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records,
            long nextPosition,
            List<RecordPart> parts,
            byte[] bookmark,
            List<Messages> groups) {
        int from = 0;
        while (from < records.size()) {
            Messages group = group(partition, records, from, nextPosition, parts, bookmark);
            groups.add(group);
            from += group.count();
        }
    }

    private static Messages group(
            int partition,
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records,
            int from,
            long nextPosition,
            List<RecordPart> parts,
            byte[] bookmark) {
        int capacity = Math.min(records.size() - from, Batch.PREFERRED_SIZE);
        int[] starts = new int[capacity];
        int[] ends = new int[capacity];
        long[] positions = new long[capacity];
        long[] timestamps = new long[capacity];
        byte[] bytes = NO_BYTES;
        int arrayChanges = 0;
        int size = 0;
        int count = 0;
        for (; count < capacity && size < MAX_BYTES; count++) {
            ConsumerRecord<ByteBuffer, ByteBuffer> record = records.get(from + count);
            positions[count] = record.offset();
            timestamps[count] = record.timestamp();
            ByteBuffer value = record.value();
            if (value != null) {
                if (value.array() != bytes) {
                    bytes = value.array();
                    arrayChanges++;
                }
                starts[count] = value.arrayOffset() + value.position();
                ends[count] = value.arrayOffset() + value.limit();
                size += value.remaining();
            }
        }
        if (arrayChanges > 1) {
            bytes = join(records.subList(from, from + count), size, starts, ends);
        }
        long next = from + count < records.size() ? records.get(from + count).offset() : nextPosition;
        List<ConsumerRecord<ByteBuffer, ByteBuffer>> group = records.subList(from, from + count);
        Batch details = parts.isEmpty()
                ? null
                : new Batch(parts.stream().map(part -> part.read(group)).toList(), count);
        return new Messages(partition, bytes, starts, ends, positions, timestamps, count, next, 0, details, bookmark);
    }

    /** Copies the values into one array, and points the ranges there. */
    private static byte[] join(
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, int size, int[] starts, int[] ends) {
        byte[] joined = new byte[size];
        int used = 0;
        for (int i = 0; i < records.size(); i++) {
            int length = ends[i] - starts[i];
            if (length > 0) {
                System.arraycopy(records.get(i).value().array(), starts[i], joined, used, length);
            }
            starts[i] = used;
            used += length;
            ends[i] = used;
        }
        return joined;
    }
}
