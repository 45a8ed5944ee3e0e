package dev.millrace.connector.kafka;

import dev.millrace.core.error.MillraceException;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A place in each partition, at which reading begins or ends. */
sealed interface Boundary extends Serializable {
    Map<TopicPartition, Long> find(Inquiry inquiry);

    /** What finding a boundary needs. {@code patience} tells how long is left. */
    record Inquiry(
            Clients clients,
            KafkaConsumer<?, ?> consumer,
            Set<TopicPartition> partitions,
            Supplier<Duration> patience) {}

    /** The oldest message left, or just past the newest. */
    enum Edge implements Boundary {
        EARLIEST,
        LATEST;

        @Override
        public Map<TopicPartition, Long> find(Inquiry inquiry) {
            Duration patience = inquiry.patience().get();
            return this == EARLIEST
                    ? inquiry.consumer().beginningOffsets(inquiry.partitions(), patience)
                    : inquiry.consumer().endOffsets(inquiry.partitions(), patience);
        }
    }

    /**
     * The consumer group's offsets.
     *
     * @param fallback for a partition that has none; if null, that is an error with the remedy
     */
    record Committed(@Nullable Edge fallback, String remedy) implements Boundary {
        /** Reads {@code auto.offset.reset}. Scripts written for Kafka 0.8 say smallest and largest. */
        static Committed of(String prefix, Map<String, String> properties, String usual) {
            String key = prefix + ConsumerConfig.AUTO_OFFSET_RESET_CONFIG;
            String value = properties.getOrDefault(key, usual);
            Edge fallback = switch (value.strip().toLowerCase(Locale.ROOT)) {
                case "earliest", "smallest" -> Edge.EARLIEST;
                case "latest", "largest" -> Edge.LATEST;
                case "none" -> null;
                default ->
                    throw new MillraceException(key + " cannot be '" + value + "'", "Use earliest, latest or none.");
            };
            return new Committed(fallback, "Set " + key + " to earliest or latest.");
        }

        @Override
        public Map<TopicPartition, Long> find(Inquiry inquiry) {
            Map<TopicPartition, Long> offsets = new HashMap<>(fallback == null ? Map.of() : fallback.find(inquiry));
            Map<TopicPartition, OffsetAndMetadata> committed = inquiry.clients().hasGroup()
                    ? inquiry.consumer()
                            .committed(inquiry.partitions(), inquiry.patience().get())
                    : Map.of();
            for (TopicPartition partition : inquiry.partitions()) {
                OffsetAndMetadata offset = committed.get(partition);
                if (offset != null) {
                    offsets.put(partition, offset.offset());
                } else if (fallback == null) {
                    throw new MillraceException(
                            "no offset is committed for partition " + partition.partition() + " of "
                                    + inquiry.clients().describe(partition.topic()),
                            remedy);
                }
            }
            return offsets;
        }
    }

    /** The first message whose time is no earlier, or the end if there is none. */
    record AtTime(long millis) implements Boundary {
        @Override
        public Map<TopicPartition, Long> find(Inquiry inquiry) {
            // The ends come first, so that a message that arrives between the two questions is not passed over.
            Map<TopicPartition, Long> offsets = new HashMap<>(Edge.LATEST.find(inquiry));
            Map<TopicPartition, Long> times = inquiry.partitions().stream()
                    .collect(Collectors.toMap(partition -> partition, partition -> millis));
            inquiry.consumer().offsetsForTimes(times, inquiry.patience().get()).forEach((partition, found) -> {
                if (found != null) {
                    offsets.put(partition, found.offset());
                }
            });
            return offsets;
        }
    }

    /** Offsets in one topic. A partition that is not listed has its group's offset, or else its oldest message. */
    record Given(String topic, Map<Integer, Long> offsets) implements Boundary {
        @Override
        public Map<TopicPartition, Long> find(Inquiry inquiry) {
            Map<TopicPartition, Long> found = new Committed(Edge.EARLIEST, "").find(inquiry);
            offsets.forEach((partition, offset) -> {
                if (found.replace(new TopicPartition(topic, partition), offset) == null) {
                    throw new MillraceException(
                            inquiry.clients().describe(topic) + " has no partition " + partition,
                            "Take it out of the specific offsets.");
                }
            });
            return found;
        }
    }
}
