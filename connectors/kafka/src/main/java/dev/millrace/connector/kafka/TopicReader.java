package dev.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads assigned partitions. A partition that must go to its oldest message is <em>rewinding</em>: it stays
 * paused until the broker has said where that is, so that the new position and the size of any gap are reported exactly,
 * before the first message, while other partitions go on. An offset means something only in the topic that it came from, so
 * a partition is also <em>held</em> until a {@link TopicWatch} has said which topic now has the name.
 */
final class TopicReader implements Feed.Reader {
    private static final Logger LOG = LoggerFactory.getLogger(TopicReader.class);
    private static final Duration REWIND_POLL = Duration.ofMillis(5);
    private static final Duration LONGEST_STEP = Duration.ofSeconds(1);
    private static final Duration LAST_COMMIT_TIMEOUT = Duration.ofSeconds(2);

    // The next fetch is sent only when this one is used up, so each must outlast its round trip by far.
    private static final int FETCH_BYTES = 16 << 20;
    private static final int MOST_PARTITION_BYTES = 4 << 20;
    private static final int LEAST_PARTITION_BYTES = 32 << 10;
    private static final long ALL_PARTITIONS_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    private final Clients clients;
    private final TopicNumbers numbers;
    private final List<RecordPart> parts;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final Set<TopicPartition> assigned = new HashSet<>();
    private final Set<TopicPartition> paused = new HashSet<>();

    /** The position that each rewinding partition had before, or {@link #EARLIEST}. */
    private final Map<TopicPartition, Long> rewinding = new HashMap<>();

    /** Which topic each partition's position belongs to, as {@link TopicWatch} marks it; empty until that is known. */
    private final Map<TopicPartition, byte[]> bookmarks = new HashMap<>();

    private final Set<TopicPartition> held = new HashSet<>();
    private final TopicWatch watch;
    private @Nullable String lastSkip;

    /** Kafka's consumer refuses to wait while it has no partition. */
    private final Semaphore wakeUps = new Semaphore(0);

    TopicReader(Clients clients, Subscription topics, List<RecordPart> parts, int partitions) {
        this.clients = clients;
        this.numbers = new TopicNumbers(topics);
        this.watch = new TopicWatch(clients, topics);
        this.parts = parts;
        this.consumer = clients.consumer(defaults(partitions), Map.of("allow.auto.create.topics", "false"));
    }

    @Override
    public void assign(int number, long position) {
        resume(number, position, new byte[0]);
    }

    @Override
    public void resume(int number, long position, byte[] bookmark) {
        TopicPartition partition = numbers.partition(number);
        assigned.add(partition);
        consumer.assign(assigned);
        bookmarks.put(partition, TopicWatch.checked(bookmark));
        holdUntilChecked(partition);
        if (position == EARLIEST) {
            rewind(partition, EARLIEST);
        } else {
            consumer.seek(partition, position);
        }
    }

    @Override
    public void setPaused(int number, boolean pause) {
        TopicPartition partition = numbers.partition(number);
        if (pause ? paused.add(partition) : paused.remove(partition)) {
            applyPause(partition);
        }
    }

    @Override
    public List<Messages> poll(Duration timeout) {
        List<Messages> arrived = new ArrayList<>();
        try {
            if (assigned.isEmpty()) {
                if (wakeUps.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                    wakeUps.drainPermits();
                }
            } else {
                long deadline = System.nanoTime() + timeout.toNanos();
                Optional<String> before = trouble();
                do {
                    step(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())), arrived);
                } while (arrived.isEmpty()
                        && deadline - System.nanoTime() > 0
                        && trouble().equals(before));
            }
        } catch (WakeupException e) {
            wakeUps.drainPermits();
        } catch (OffsetOutOfRangeException e) {
            recover(e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (InterruptException e) {
            throw e;
        } catch (KafkaException e) {
            throw clients.endpoint().explain(e);
        }
        return arrived;
    }

    @Override
    public Optional<String> trouble() {
        return watch.trouble().or(() -> Optional.ofNullable(lastSkip));
    }

    @Override
    public void commit(Map<Integer, Long> positions) {
        if (!clients.hasGroup()) {
            return;
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        positions.forEach((partition, position) -> {
            if (position != EARLIEST) {
                offsets.put(numbers.partition(partition), new OffsetAndMetadata(position));
            }
        });
        try {
            consumer.commitAsync(offsets, (committed, failure) -> warnOfCommit(failure));
        } catch (KafkaException e) {
            warnOfCommit(e);
        }
    }

    @Override
    public void wakeUp() {
        wakeUps.release();
        consumer.wakeup();
    }

    @Override
    public void close() {
        watch.close();
        consumer.close(CloseOptions.timeout(clients.hasGroup() ? LAST_COMMIT_TIMEOUT : Duration.ZERO));
    }

    /** The client keeps what it has fetched for a partition that is paused, and all of them may be. */
    private static Map<String, String> defaults(int partitions) {
        long share = Math.max(LEAST_PARTITION_BYTES, ALL_PARTITIONS_BYTES / partitions);
        return Map.of(
                "max.poll.records", Integer.toString(Batch.PREFERRED_SIZE),
                "max.partition.fetch.bytes", Long.toString(Math.min(MOST_PARTITION_BYTES, share)),
                "fetch.max.bytes", Integer.toString(FETCH_BYTES));
    }

    private void step(Duration timeout, List<Messages> arrived) {
        watch.news(assigned).ifPresent(this::compareTopics);
        List<TopicPartition> ready = rewinding.keySet().stream()
                .filter(partition -> !held.contains(partition))
                .toList();
        boolean answerIsNear = (!ready.isEmpty() || (!held.isEmpty() && watch.isAsking()))
                && watch.trouble().isEmpty();
        collect(consumer.poll(Collections.min(List.of(timeout, answerIsNear ? REWIND_POLL : LONGEST_STEP))), arrived);
        ready.forEach(partition -> finishRewind(partition, arrived));
    }

    /** {@code present} has the bookmark of each partition that exists. */
    private void compareTopics(Map<TopicPartition, byte[]> present) {
        for (TopicPartition partition : assigned) {
            byte[] now = present.get(partition);
            if (now == null) {
                held.add(partition);
            } else {
                held.remove(partition);
                byte[] before = requireNonNull(bookmarks.put(partition, now));
                if (before.length > 0 && !Arrays.equals(before, now)) {
                    noteSkip(clients.describe(partition.topic())
                            + " was deleted and created again, and has been read from its start");
                    rewind(partition, EARLIEST);
                }
            }
            applyPause(partition);
        }
    }

    private void holdUntilChecked(TopicPartition partition) {
        held.add(partition);
        applyPause(partition);
        watch.askAfresh();
    }

    private void noteSkip(String skip) {
        LOG.warn("A reader's position has moved: {}", skip);
        lastSkip = skip;
    }

    private byte[] bookmark(TopicPartition partition) {
        return requireNonNull(bookmarks.get(partition));
    }

    private void collect(ConsumerRecords<ByteBuffer, ByteBuffer> polled, List<Messages> arrived) {
        Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>(polled.nextOffsets());
        for (TopicPartition partition : polled.partitions()) {
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = polled.records(partition);
            // A user's interceptor may have dropped the next offsets.
            OffsetAndMetadata next = nextOffsets.remove(partition);
            long nextPosition = next != null
                    ? next.offset()
                    : records.get(records.size() - 1).offset() + 1;
            MessageGroups.cut(numbers.number(partition), records, nextPosition, parts, bookmark(partition), arrived);
        }
        // These passed only transaction markers and aborted messages.
        nextOffsets.forEach((partition, next) ->
                arrived.add(MessageGroups.none(numbers.number(partition), next.offset(), 0, bookmark(partition))));
    }

    private void recover(OffsetOutOfRangeException failure) {
        Map<TopicPartition, OffsetAndMetadata> truncations =
                failure instanceof LogTruncationException truncation ? truncation.divergentOffsets() : Map.of();
        failure.offsetOutOfRangePartitions().forEach((partition, position) -> {
            OffsetAndMetadata truncatedAt = truncations.get(partition);
            LOG.warn(
                    "Offset {} is no longer in partition {} of {}",
                    position,
                    partition.partition(),
                    clients.describe(partition.topic()));
            holdUntilChecked(partition);
            if (truncatedAt != null) {
                consumer.seek(partition, truncatedAt);
            } else {
                rewind(partition, position);
            }
        });
    }

    private void rewind(TopicPartition partition, long from) {
        rewinding.put(partition, from);
        applyPause(partition);
        consumer.seekToBeginning(List.of(partition));
    }

    private void finishRewind(TopicPartition partition, List<Messages> arrived) {
        long oldest;
        try {
            oldest = consumer.position(partition, Duration.ZERO);
        } catch (TimeoutException notKnownYet) {
            return;
        }
        long from = requireNonNull(rewinding.remove(partition));
        applyPause(partition);
        // A position past the end belongs to an earlier topic of this name, and says nothing of what was missed.
        long expired = from == EARLIEST ? 0 : Math.max(0, oldest - from);
        if (from != EARLIEST) {
            String place = "partition " + partition.partition() + " of " + clients.describe(partition.topic());
            noteSkip(
                    expired > 0
                            ? "offsets " + from + " to " + (oldest - 1) + " of " + place
                                    + " expired before they were read"
                            : "offset " + from + " is past the end of " + place
                                    + ", which has been read from its start");
        }
        arrived.add(MessageGroups.none(numbers.number(partition), oldest, expired, bookmark(partition)));
    }

    private void applyPause(TopicPartition partition) {
        if (paused.contains(partition) || held.contains(partition) || rewinding.containsKey(partition)) {
            consumer.pause(List.of(partition));
        } else {
            consumer.resume(List.of(partition));
        }
    }

    private void warnOfCommit(@Nullable Exception failure) {
        if (failure != null) {
            LOG.warn("The group's offsets in {} were not updated: {}", clients, failure.toString());
        }
    }
}
