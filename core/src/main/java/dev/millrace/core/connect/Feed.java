package dev.millrace.core.connect;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A partitioned, replayable log of messages, such as a Kafka topic. */
public interface Feed extends Serializable {
    /** Whether the difference of two positions is a number of messages. */
    default boolean countsMessages() {
        return false;
    }

    /**
     * Whether a message can be read again. If not, its reader is polled by the task's own thread with no timeout, so
     * that every message it has given is in the next checkpoint.
     */
    default boolean isReplayable() {
        return true;
    }

    /** False for a partition that a checkpoint may still know, and that is not read any more. */
    default boolean hasPartition(int partition) {
        return true;
    }

    /** What a job's status calls a partition. */
    default String nameOf(int partition) {
        return "partition " + partition;
    }

    /** Connects for questions about the log. */
    Survey survey();

    /** Whether the clock sets its pace even if it ends, so that whoever reads it is waiting for results. */
    default boolean isPaced() {
        return false;
    }

    /** Connects for reading. */
    Reader read();

    /** The same for about so many partitions, among which it may divide its buffers. */
    default Reader read(int partitions) {
        return read();
    }

    /**
     * Answers map each partition that exists now to a position. A system that cannot be reached gives a
     * {@code MillraceException} within 10 seconds.
     */
    interface Survey extends AutoCloseable {
        /** Where a job that has never run begins. */
        Map<Integer, Long> startPositions();

        /** The oldest messages left. Unless messages expire or a start can be chosen, that is the start. */
        default Map<Integer, Long> earliestPositions() {
            return startPositions();
        }

        /** Just past the last message that can be read now. */
        Map<Integer, Long> endPositions();

        /** Where reading stops for good, if this feed ends by itself. Asked once, when a job first starts. */
        default Optional<Map<Integer, Long>> finalPositions() {
            return Optional.empty();
        }

        /**
         * Where the rows that a table already had end, if this feed begins with them. The job reads its other feeds only
         * after that. Asked once, when a job first starts.
         */
        default Map<Integer, Long> loadedPositions() {
            return Map.of();
        }

        @Override
        default void close() {}
    }

    /** Used by one thread, except for {@link #wakeUp}. It rides out outages by itself. */
    interface Reader extends AutoCloseable {
        /** The position that stands for the oldest message left. */
        long EARLIEST = -1;

        /** Adds a partition to those being read. */
        void assign(int partition, long position);

        /** The same, with the bookmark of the last messages that were read before the position, or an empty one. */
        default void resume(int partition, long position, byte[] bookmark) {
            assign(partition, position);
        }

        void setPaused(int partition, boolean paused);

        /** What has arrived, in groups of about a batch; nothing after the timeout or a {@link #wakeUp}. */
        List<Messages> poll(Duration timeout);

        /**
         * For the job's status: what keeps it from reading now, or else the last time that it could not go on where it
         * was. A poll ends early when this changes.
         */
        default Optional<String> trouble() {
            return Optional.empty();
        }

        /** Tells the system, for its monitoring, which positions a checkpoint holds. Does not block or fail. */
        void commit(Map<Integer, Long> positions);

        void wakeUp();

        @Override
        void close();
    }
}
