package dev.millrace.connector.kafka;

import dev.millrace.core.connect.Feed;
import dev.millrace.core.error.MillraceException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.internals.Topic;

/**
 * Asks about topics' partitions and offsets, and has the broker create a named one if it is missing from the start. An answer costs one
 * round trip to each leader, because the list of partitions is refreshed along the way: a new one shows in the answer after.
 */
final class TopicSurvey implements Feed.Survey {
    private static final long CREATION_POLL_MILLIS = 20;
    private static final Duration SECOND_LOOK = Duration.ofSeconds(1);

    /** Matching a pattern lists all of a cluster's topics, so it rests for a second for each this many. */
    private static final int TOPICS_PER_SECOND = 100;

    private final KafkaFeed feed;
    private final TopicNumbers numbers;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final Set<String> seen = new HashSet<>();
    private List<PartitionInfo> matches = List.of();
    private long nextListing = System.nanoTime();

    TopicSurvey(KafkaFeed feed) {
        this.feed = feed;
        this.numbers = new TopicNumbers(feed.topics());
        this.consumer = feed.clients()
                .consumer(Map.of("metadata.max.age.ms", "500"), Map.of("allow.auto.create.topics", "false"));
    }

    static int partitionCount(Clients clients, String topic) {
        try (Feed.Survey survey =
                new KafkaFeed(clients, Subscription.of(topic), Boundary.Edge.LATEST, null, List.of()).survey()) {
            return survey.endPositions().size();
        }
    }

    @Override
    public Map<Integer, Long> startPositions() {
        return ask(feed.start());
    }

    @Override
    public Map<Integer, Long> earliestPositions() {
        return ask(Boundary.Edge.EARLIEST);
    }

    @Override
    public Map<Integer, Long> endPositions() {
        return ask(Boundary.Edge.LATEST);
    }

    @Override
    public Optional<Map<Integer, Long>> finalPositions() {
        return Optional.ofNullable(feed.end()).map(this::ask);
    }

    @Override
    public synchronized void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private synchronized Map<Integer, Long> ask(Boundary boundary) {
        long deadline = System.nanoTime() + Endpoint.PATIENCE.toNanos();
        Map<Integer, Long> positions = new TreeMap<>();
        feed.clients()
                .endpoint()
                .call(() -> find(boundary, deadline))
                .forEach((partition, offset) -> positions.put(numbers.number(partition), offset));
        return positions;
    }

    private Map<TopicPartition, Long> find(Boundary boundary, long deadline) throws InterruptedException {
        Set<TopicPartition> partitions = partitions(deadline);
        try {
            return boundary.find(new Boundary.Inquiry(feed.clients(), consumer, partitions, () -> until(deadline)));
        } catch (TimeoutException e) {
            // A topic that has just been deleted is silent too. By now the client knows, and this throws.
            partitions(System.nanoTime() + SECOND_LOOK.toNanos());
            throw e;
        }
    }

    private Set<TopicPartition> partitions(long deadline) throws InterruptedException {
        List<PartitionInfo> partitions =
                new ArrayList<>(feed.topics().pattern() == null ? List.of() : matches(deadline));
        for (String topic : feed.topics().names()) {
            partitions.addAll(partitionsOf(topic, deadline));
        }
        return partitions.stream()
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .collect(Collectors.toSet());
    }

    private List<PartitionInfo> matches(long deadline) {
        if (System.nanoTime() - nextListing >= 0) {
            Map<String, List<PartitionInfo>> all = consumer.listTopics(until(deadline));
            matches = all.entrySet().stream()
                    .filter(topic ->
                            !Topic.isInternal(topic.getKey()) && feed.topics().includes(topic.getKey()))
                    .flatMap(topic -> topic.getValue().stream())
                    .toList();
            nextListing = System.nanoTime() + TimeUnit.SECONDS.toNanos(all.size() / TOPICS_PER_SECOND);
        }
        return matches;
    }

    /** A broker calls a topic unknown while it creates it, just as it does when it will not. Only time tells which. */
    private List<PartitionInfo> partitionsOf(String topic, long deadline) throws InterruptedException {
        List<PartitionInfo> partitions = consumer.partitionsFor(topic, until(deadline));
        if (partitions.isEmpty()) {
            askToCreate(topic, deadline);
        }
        while (partitions.isEmpty()) {
            Thread.sleep(CREATION_POLL_MILLIS);
            if (until(deadline).isZero()) {
                throw missing(topic);
            }
            try {
                partitions = consumer.partitionsFor(topic, until(deadline));
            } catch (TimeoutException e) {
                throw missing(topic);
            }
        }
        seen.add(topic);
        return partitions;
    }

    /** A topic that someone has deleted is theirs to create again, with the partitions and settings that they want. */
    private void askToCreate(String topic, long deadline) {
        if (seen.contains(topic)) {
            throw TopicWatch.deleted(feed.clients(), topic);
        }
        KafkaConsumer<?, ?> creator = feed.clients().consumer(Map.of(), Map.of());
        try {
            creator.partitionsFor(topic, until(deadline));
        } finally {
            creator.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private MillraceException missing(String topic) {
        return new MillraceException(
                feed.clients().describe(topic) + " does not exist, and the broker did not create it",
                "Check the topic's name, or create the topic.");
    }

    private static Duration until(long deadline) {
        return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    }
}
