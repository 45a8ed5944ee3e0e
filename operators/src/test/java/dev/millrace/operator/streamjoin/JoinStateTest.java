package dev.millrace.operator.streamjoin;

import static dev.millrace.core.batch.Changes.APPEND;
import static dev.millrace.core.batch.Changes.DELETE;
import static dev.millrace.core.batch.Changes.INSERT;
import static dev.millrace.core.batch.Changes.RETRACT;
import static dev.millrace.core.batch.Changes.UPDATE_AFTER;
import static dev.millrace.core.batch.Changes.UPSERT;
import static dev.millrace.operator.streamjoin.NumberJoins.interval;
import static dev.millrace.operator.streamjoin.NumberJoins.regular;
import static dev.millrace.operator.streamjoin.NumberJoins.row;
import static dev.millrace.operator.streamjoin.NumberJoins.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.time.ManualClock;
import dev.millrace.operator.join.JoinKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How much a join keeps, writes and reads. */
class JoinStateTest {
    private static final int PAGE_BYTES = 1024;

    private JoinSubtasks subtasks;
    private long results;

    @Test
    void staysWithinItsBudgetAndReturnsToMemoryWhenThereIsRoom() {
        start(regular(JoinKind.INNER, APPEND, APPEND), 400_000, JobClock.MACHINE);
        for (int first = 0; first < 30_000; first += 1000) {
            subtasks.accept(0, rows(first, first + 1000, key -> row(key, 1)));
            subtasks.accept(1, rows(first, first + 1000, key -> row(29_999 - key, 2)));
            assertThat(subtasks.size().memoryBytes()).isLessThanOrEqualTo(400_000);
        }
        subtasks.settle();
        assertThat(results).isEqualTo(30_000);
        assertThat(subtasks.size().spilledBytes()).isGreaterThan(800_000);

        subtasks.memoryBytes = JoinSubtasks.AMPLE;
        subtasks.settle();
        assertThat(subtasks.size().spilledBytes()).isZero();
        assertThat(subtasks.size().rows()).isEqualTo(60_000);
        assertThat(subtasks.store.rowBytes()).isZero();
    }

    @Test
    void aCheckpointWritesOnlyWhatHasChanged() {
        start(regular(JoinKind.LEFT, APPEND, UPSERT), JoinSubtasks.AMPLE, JobClock.MACHINE);
        subtasks.accept(0, rows(0, 20_000, key -> row(key, 1)));
        subtasks.restore(2);
        long written = subtasks.store.bytesWritten;
        subtasks.checkpoint();
        assertThat(subtasks.store.bytesWritten).isEqualTo(written);

        subtasks.accept(1, rows(0, 100, key -> row(200L * key, 2, INSERT)));
        subtasks.checkpoint();
        assertThat(subtasks.store.bytesWritten - written).isBetween(100L, 100 * 100L);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, JoinSubtasks.AMPLE})
    void updatesDeletionsAndDuplicatesLeaveNothingBehind(long memoryBytes) {
        start(regular(JoinKind.FULL, RETRACT, UPSERT), memoryBytes, JobClock.MACHINE);
        for (int round = 0; round < 100; round++) {
            long value = round;
            subtasks.accept(1, rows(0, 200, key -> row(key, value, UPDATE_AFTER)));
            subtasks.accept(0, rows(0, 200, key -> row(key + 100 * value, value, INSERT)));
            subtasks.accept(0, rows(0, 200, key -> row(-1, 0, INSERT)));
            subtasks.checkpoint();
            subtasks.accept(0, rows(0, 200, key -> row(key + 100 * value, value, DELETE)));
        }
        subtasks.settle();
        subtasks.checkpoint();

        assertThat(subtasks.size().rows()).isEqualTo(200 + 100 * 200);
        assertThat(subtasks.store.rowBytes()).isLessThan(50_000);
        assertThat(subtasks.size().memoryBytes()).isLessThan(200_000);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, JoinSubtasks.AMPLE})
    void expiredRowsAreFreedWhileOthersKeepComing(long memoryBytes, @TempDir Path directory) {
        ManualClock clock = new ManualClock(directory);
        start(regular(JoinKind.INNER, APPEND, APPEND, Duration.ofMillis(5), false), memoryBytes, clock);
        for (int time = 0; time < 100; time++) {
            clock.set(time);
            subtasks.accept(0, rows(0, 1000, key -> row(key % 3, key)));
            subtasks.settle();
            subtasks.checkpoint();
        }

        assertThat(subtasks.size().rows()).isBetween(5_000L, 11_000L);
        assertThat(subtasks.store.rowBytes()).isLessThan(11_000 * 30);
    }

    @ParameterizedTest
    @ValueSource(strings = {"LEFT", "SEMI"})
    void aChangeToAFrequentKeyOnDiskReadsLittle(JoinKind kind) {
        start(regular(kind, RETRACT, RETRACT), 0, JobClock.MACHINE);
        subtasks.accept(1, List.of(row(7, 0, INSERT)));
        subtasks.accept(0, rows(0, 20_000, value -> row(7, value, INSERT)));
        subtasks.settle();
        long read = subtasks.store.bytesRead;

        for (int value = 0; value < 100; value++) {
            subtasks.accept(0, List.of(row(7, 200L * value, DELETE), row(7, -1 - value, INSERT)));
            if (kind == JoinKind.SEMI) {
                subtasks.accept(1, List.of(row(7, 1 + value, INSERT), row(7, value, DELETE)));
            }
            subtasks.settle();
        }

        assertThat(results).isEqualTo(20_000 + 200);
        assertThat(subtasks.store.bytesRead - read).isLessThan(100L * 5 * PAGE_BYTES);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, JoinSubtasks.AMPLE})
    void aRowMeetsMorePartnersThanFitABatch(long memoryBytes) {
        start(regular(JoinKind.LEFT, APPEND, RETRACT), memoryBytes, JobClock.MACHINE);
        subtasks.accept(0, rows(0, 10_000, value -> row(7, value)));
        subtasks.restore(1);
        subtasks.accept(1, List.of(row(7, 0, INSERT)));
        subtasks.settle();
        subtasks.restore(2);
        subtasks.accept(1, List.of(row(7, 0, DELETE)));
        subtasks.settle();

        assertThat(results).isEqualTo(5 * 10_000);
    }

    @Test
    void aFrequentKeysCountsTakeLittleRoomWithinOneBatch() {
        long[] peak = {0};
        subtasks = new JoinSubtasks(regular(JoinKind.LEFT, APPEND, RETRACT), PAGE_BYTES, JobClock.MACHINE, rows -> {
            results += rows.size();
            peak[0] = Math.max(peak[0], subtasks.size().memoryBytes());
        });
        subtasks.accept(0, rows(0, 2000, value -> row(7, value)));
        subtasks.checkpoint();
        subtasks.accept(1, rows(0, 400, value -> row(7, value, INSERT)));
        subtasks.restore(2);
        results = 0;
        subtasks.accept(1, rows(0, 400, value -> row(7, value, DELETE)));
        subtasks.settle();

        // Every pair is withdrawn, and then each left row is padded: the counts came through the checkpoint.
        assertThat(results).isEqualTo(400 * 2000 + 2000);
        assertThat(peak[0]).isLessThan(3_000_000);
    }

    @Test
    void anIntervalJoinReadsOnlyRowsNearItsBounds() {
        start(interval(JoinKind.INNER, -5, 0), 0, JobClock.MACHINE);
        subtasks.accept(0, rows(0, 20_000, millis -> row(7, 1000L * millis)));
        subtasks.settle();
        long read = subtasks.store.bytesRead;

        subtasks.accept(1, List.of(row(7, 1000 * 10_000)));
        subtasks.settle();

        assertThat(results).isEqualTo(6);
        assertThat(subtasks.store.bytesRead - read).isLessThan(3 * PAGE_BYTES);
    }

    @Test
    void anIntervalJoinOutlastsItsPageNumbers() {
        start(interval(JoinKind.LEFT, -1, 0), JoinSubtasks.AMPLE, JobClock.MACHINE);
        int steps = 2 * PageLog.MANY_PAGES + 10;
        for (long step = 0; step < steps; step++) {
            long watermark = 10 * step + 5;
            subtasks.accept(0, List.of(row(7, 10_000 * step)));
            subtasks.each(joiner -> joiner.advance(watermark));
        }

        assertThat(results).isEqualTo(steps);
    }

    private void start(StreamJoin join, long memoryBytes, JobClock clock) {
        subtasks = new JoinSubtasks(join, PAGE_BYTES, clock, rows -> {
            assertThat(rows.size()).isLessThanOrEqualTo(Batch.PREFERRED_SIZE);
            results += rows.size();
        });
        subtasks.memoryBytes = memoryBytes;
    }
}
