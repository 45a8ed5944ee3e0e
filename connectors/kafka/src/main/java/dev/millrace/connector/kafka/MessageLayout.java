package dev.millrace.connector.kafka;

import dev.millrace.format.Encoder;
import dev.millrace.format.TextFormat;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a batch's columns make which part of a message.
 *
 * @param key null if messages have none
 * @param metadata the column of the topic, the headers or the timestamp, for those that rows give
 * @param tombstones whether rows have kinds, and one that withdraws is a message with no value
 */
record MessageLayout(Part value, @Nullable Part key, Map<RecordPart, Integer> metadata, boolean tombstones)
        implements Serializable {
    /**
     * A key or a value.
     *
     * @param raw whether it is just its one column's value, and so null where that is NULL
     */
    record Part(Encoder.Factory encoder, List<Integer> columns, boolean raw) implements Serializable {}

    /**
     * A stream's messages, which are only a value. A task loads the class that makes a serialized lambda, so the connector,
     * which knows the catalog, must not make this one.
     */
    static MessageLayout ofText(TextFormat format, int width) {
        return new MessageLayout(
                new Part(format::encoder, IntStream.range(0, width).boxed().toList(), false), null, Map.of(), false);
    }
}
