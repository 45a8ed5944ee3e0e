package dev.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out, without blocking a reader, what Kafka's consumer keeps to itself: that the cluster does not answer, or that
 * a topic is gone or is a new one under the old name. A partition's <em>bookmark</em> is a version byte and its topic's id.
 */
final class TopicWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicWatch.class);
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final int TIMEOUT_MILLIS = 5000;
    private static final byte BOOKMARK_VERSION = 1;

    private final Clients clients;
    private final Subscription topics;
    private @Nullable Admin admin;
    private Map<String, KafkaFuture<TopicDescription>> answers = Map.of();
    private long nextQuestion = System.nanoTime();
    private @Nullable String trouble;

    TopicWatch(Clients clients, Subscription topics) {
        this.clients = clients;
        this.topics = topics;
    }

    static MillraceException deleted(Clients clients, String topic) {
        return new MillraceException(
                clients.describe(topic) + " no longer exists", "Create it again, and it will be read from its start.");
    }

    /** Refuses a stored bookmark that it does not understand. */
    static byte[] checked(byte[] bookmark) {
        if (bookmark.length > 0 && bookmark[0] != BOOKMARK_VERSION) {
            throw new MillraceException(
                    "the checkpoint has a Kafka position of version " + bookmark[0]
                            + ", which this release cannot read",
                    "Run the release that wrote it.");
        }
        return bookmark;
    }

    /** Discards any answer that is on its way, since it may be older than what the reader has just seen. */
    void askAfresh() {
        answers = Map.of();
        nextQuestion = System.nanoTime();
    }

    boolean isAsking() {
        return !answers.isEmpty();
    }

    /** Asks if it is time to. When the cluster has answered, returns the bookmarks of the wanted partitions that exist. */
    Optional<Map<TopicPartition, byte[]>> news(Set<TopicPartition> wanted) {
        if (!isAsking() && System.nanoTime() - nextQuestion >= 0) {
            admin = admin == null ? clients.consumerAdmin() : admin;
            answers = admin.describeTopics(
                            wanted.stream().map(TopicPartition::topic).collect(Collectors.toSet()),
                            new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                    .topicNameValues();
        }
        if (!isAsking() || !answers.values().stream().allMatch(KafkaFuture::isDone)) {
            return Optional.empty();
        }
        try {
            return Optional.of(read(wanted));
        } catch (ExecutionException e) {
            MillraceException failure = clients.endpoint().explain(e);
            if (!(e.getCause() instanceof RetriableException)) {
                throw failure;
            }
            setTrouble(failure);
            return Optional.empty();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } finally {
            answers = Map.of();
            nextQuestion = System.nanoTime() + INTERVAL.toNanos();
        }
    }

    /** As of the last answer. */
    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    @Override
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }

    private Map<TopicPartition, byte[]> read(Set<TopicPartition> wanted)
            throws ExecutionException, InterruptedException {
        Map<TopicPartition, byte[]> bookmarks = new HashMap<>();
        MillraceException found = null;
        for (TopicPartition partition : wanted) {
            TopicDescription topic = describe(partition.topic());
            if (topic == null) {
                // Topics that match a pattern come and go.
                found = topics.pattern() == null ? deleted(clients, partition.topic()) : found;
                continue;
            }
            List<TopicPartitionInfo> partitions = topic.partitions();
            if (partition.partition() >= partitions.size()) {
                found = new MillraceException(
                        clients.describe(topic.name()) + " no longer has partition " + partition.partition(),
                        "Give it as many partitions as it had. Until then, windows on event time wait.");
                continue;
            }
            bookmarks.put(partition, bookmark(topic.topicId()));
            if (partitions.get(partition.partition()).leader() == null) {
                found = new MillraceException(
                        "partition " + partition.partition() + " of " + clients.describe(topic.name())
                                + " has no leader",
                        "Start a broker that holds it.");
            }
        }
        setTrouble(found);
        return bookmarks;
    }

    private @Nullable TopicDescription describe(String topic) throws ExecutionException, InterruptedException {
        try {
            return requireNonNull(answers.get(topic)).get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return null;
            }
            throw e;
        }
    }

    private void setTrouble(@Nullable MillraceException found) {
        String words = found == null
                ? null
                : found.getMessage()
                        + found.remedy().map(remedy -> ". " + remedy).orElse("");
        if (words != null && !words.equals(trouble)) {
            LOG.warn("A reader is waiting: {}", words);
        }
        trouble = words;
    }

    private static byte[] bookmark(Uuid topic) {
        return ByteBuffer.allocate(1 + 2 * Long.BYTES)
                .put(BOOKMARK_VERSION)
                .putLong(topic.getMostSignificantBits())
                .putLong(topic.getLeastSignificantBits())
                .array();
    }
}
