package dev.millrace.connector.kafka;

import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.error.MillraceException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * A cluster's topics, for commands and tests that work on them with no stream in between. Every failure is a
 * {@link MillraceException}. Nothing stays connected between calls.
 */
public final class Topics {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final long SETTLE_MILLIS = 5;

    private final Endpoint endpoint;
    private final Clients clients;

    /** {@code brokers} is a list such as {@code kafka.broker.list} holds. */
    public Topics(String brokers) {
        this.endpoint = new Endpoint(brokers);
        this.clients = new Clients(endpoint, Map.of(), Map.of());
    }

    /** The topics that exist, without Kafka's own. */
    public Set<String> names() {
        try (Admin admin = admin()) {
            return endpoint.call(() -> new TreeSet<>(admin.listTopics().names().get()));
        }
    }

    /** Creates a topic, or adds partitions to one that has fewer. They can be read and written on return. */
    public void create(String name, int partitions) {
        Subscription.checkName(name);
        if (partitions < 1) {
            throw new MillraceException("topic " + name + " needs at least one partition");
        }
        try (Admin admin = admin()) {
            NewTopic wanted = new NewTopic(name, Optional.of(partitions), Optional.empty());
            if (!succeeds(admin.createTopics(List.of(wanted)).all(), TopicExistsException.class)) {
                int present = TopicSurvey.partitionCount(clients, name);
                if (present > partitions) {
                    throw new MillraceException(clients.describe(name) + " already has " + present + " partitions");
                }
                if (present < partitions) {
                    endpoint.call(() -> admin.createPartitions(Map.of(name, NewPartitions.increaseTo(partitions)))
                            .all()
                            .get());
                }
            }
        }
        settle(() -> TopicSurvey.partitionCount(clients, name) >= partitions);
    }

    /** Deletes those of the topics that exist. */
    public void delete(Collection<String> names) {
        try (Admin admin = admin()) {
            for (KafkaFuture<Void> deletion :
                    admin.deleteTopics(names).topicNameValues().values()) {
                succeeds(deletion, UnknownTopicOrPartitionException.class);
            }
        }
        settle(() -> Collections.disjoint(names(), names));
    }

    /**
     * Publishes each line as a message, creating the topic if the broker allows it, and returns how many once all are
     * acknowledged. A line too long for the topic is an error; those before it are published.
     *
     * @param partition with none, partition 0, so that the lines keep their order
     * @param timestamp of every message, in epoch milliseconds; with none, the time of sending
     */
    public long produce(String name, Iterator<byte[]> lines, OptionalInt partition, OptionalLong timestamp) {
        return produce(name, lines, partition, timestamp, count -> "line " + count);
    }

    /** The same, where {@code place} names the line that has just been taken, given how many have been. */
    public long produce(
            String name,
            Iterator<byte[]> lines,
            OptionalInt partition,
            OptionalLong timestamp,
            LongFunction<String> place) {
        Subscription.checkName(name);
        int chosen = partition.orElse(0);
        Long time = timestamp.isPresent() ? timestamp.getAsLong() : null;
        try (Publisher publisher = new Publisher(clients, List.of(name), AtLeastOnce::new)) {
            if (chosen < 0 || chosen >= publisher.partitionCount(name)) {
                throw new MillraceException(
                        clients.describe(name) + " has no partition " + chosen,
                        "Its partitions are numbered from 0 to " + (publisher.partitionCount(name) - 1) + ".");
            }
            long count = 0;
            try {
                while (lines.hasNext()) {
                    byte[] line = lines.next();
                    count++;
                    Optional<String> refusal = publisher.refusal(name, line.length);
                    if (refusal.isPresent()) {
                        throw new MillraceException(
                                place.apply(count) + " " + refusal.get(),
                                "The lines before it were published, and none after it. Shorten it, or raise the"
                                        + " topic's max.message.bytes.");
                    }
                    publisher.send(new ProducerRecord<>(name, chosen, time, null, line));
                }
            } finally {
                publisher.flush();
            }
            return count;
        }
    }

    /** The topic as a feed, which a new job would read from its end. */
    public Feed feed(String name) {
        return new KafkaFeed(clients, Subscription.of(name), Boundary.Edge.LATEST, null, List.of());
    }

    /**
     * Hands over a topic's committed messages, oldest first within each partition. A tombstone is empty.
     *
     * @param follow whether to wait for more at the present end, rather than return
     * @param receiver returns false when it wants no more
     */
    public void consume(String name, boolean follow, Predicate<byte[]> receiver) {
        Feed feed = feed(name);
        try (Feed.Survey survey = feed.survey();
                Feed.Reader reader = feed.read()) {
            Map<Integer, Long> unreachedEnds = new HashMap<>(survey.endPositions());
            unreachedEnds.keySet().forEach(partition -> reader.assign(partition, Feed.Reader.EARLIEST));
            Set<Integer> assigned = new HashSet<>(unreachedEnds.keySet());
            while (follow || !unreachedEnds.isEmpty()) {
                List<Messages> arrived = reader.poll(POLL);
                for (Messages messages : arrived) {
                    long end = follow ? Long.MAX_VALUE : unreachedEnds.getOrDefault(messages.partition(), 0L);
                    if (!deliver(messages, end, receiver)) {
                        return;
                    }
                    if (messages.nextPosition() >= end) {
                        unreachedEnds.remove(messages.partition());
                        reader.setPaused(messages.partition(), true);
                    }
                }
                if (arrived.isEmpty()) {
                    // Asking also fails when the broker has gone, which the reader would wait out for ever.
                    for (int partition : survey.endPositions().keySet()) {
                        if (follow && assigned.add(partition)) {
                            reader.assign(partition, Feed.Reader.EARLIEST);
                        }
                    }
                }
            }
        }
    }

    private static boolean deliver(Messages messages, long end, Predicate<byte[]> receiver) {
        for (int i = 0; i < messages.count() && messages.positions()[i] < end; i++) {
            if (!receiver.test(Arrays.copyOfRange(messages.bytes(), messages.starts()[i], messages.ends()[i]))) {
                return false;
            }
        }
        return true;
    }

    private boolean succeeds(KafkaFuture<Void> request, Class<? extends Exception> harmless) {
        return endpoint.call(() -> {
            try {
                request.get();
                return true;
            } catch (ExecutionException e) {
                if (harmless.isInstance(e.getCause())) {
                    return false;
                }
                throw e;
            }
        });
    }

    /** The controller confirms a change a moment before the brokers know of it. */
    private void settle(BooleanSupplier done) {
        long deadline = System.nanoTime() + Endpoint.PATIENCE.toNanos();
        endpoint.call(() -> {
            while (!done.getAsBoolean() && System.nanoTime() - deadline < 0) {
                Thread.sleep(SETTLE_MILLIS);
            }
            return true;
        });
    }

    private Admin admin() {
        return Clients.admin(endpoint, Map.of());
    }
}
