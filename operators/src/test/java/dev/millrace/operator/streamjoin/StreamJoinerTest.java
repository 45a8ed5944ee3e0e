package dev.millrace.operator.streamjoin;

import static dev.millrace.core.batch.Changes.APPEND;
import static dev.millrace.core.batch.Changes.DELETE;
import static dev.millrace.core.batch.Changes.INSERT;
import static dev.millrace.core.batch.Changes.RETRACT;
import static dev.millrace.core.batch.Changes.UPDATE_AFTER;
import static dev.millrace.core.batch.Changes.UPDATE_BEFORE;
import static dev.millrace.core.batch.Changes.UPSERT;
import static dev.millrace.operator.streamjoin.NumberJoins.interval;
import static dev.millrace.operator.streamjoin.NumberJoins.regular;
import static dev.millrace.operator.streamjoin.NumberJoins.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.time.ManualClock;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.operator.window.Watermarks;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The exact changes that joins yield, and when. */
class StreamJoinerTest {
    private static final long MILLI = 1000;

    @TempDir
    Path directory;

    private Changelog changelog;
    private JoinSubtasks subtasks;
    private ManualClock clock;

    @ParameterizedTest
    @ValueSource(longs = {0, JoinSubtasks.AMPLE})
    void anUpdateThatIsCutInTwoFlashesNoPaddedRow(long memoryBytes) {
        start(regular(JoinKind.LEFT, APPEND, RETRACT), memoryBytes);
        send(1, row(7, 1, INSERT));
        send(0, row(7, 100));
        assertThat(results()).containsExactly("+I[7, 100, 7, 1]");

        send(1, row(7, 1, UPDATE_BEFORE));
        send(1, row(8, 5, INSERT));
        subtasks.each(joiner -> joiner.tick(Duration.ofSeconds(1)));
        send(1, row(7, 2, UPDATE_AFTER));

        assertThat(results()).containsExactly("-U[7, 100, 7, 1]", "+U[7, 100, 7, 2]");
    }

    @Test
    void anUpdateWhoseKeyMovedElsewhereIsADeletionAfterTwoTicks() {
        start(regular(JoinKind.LEFT, APPEND, RETRACT), JoinSubtasks.AMPLE);
        send(1, row(7, 1, INSERT));
        send(0, row(7, 100));
        changelog.take();

        send(1, row(7, 1, UPDATE_BEFORE));
        subtasks.each(joiner -> joiner.tick(Duration.ZERO));
        subtasks.each(joiner -> joiner.tick(Duration.ZERO));

        assertThat(changelog.take()).containsExactly("-D[7, 100, 7, 1]", "+I[7, 100, null, null]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SEMI", "ANTI"})
    void anUpdateOfTheOnlyPartnerChangesNothing(JoinKind kind) {
        start(regular(kind, APPEND, RETRACT), JoinSubtasks.AMPLE);
        send(1, row(7, 1, INSERT));
        send(0, row(7, 100));
        results();

        send(1, row(7, 1, UPDATE_BEFORE));
        send(1, row(7, 2, UPDATE_AFTER));

        assertThat(results()).isEmpty();
    }

    @Test
    void anUpsertWithdrawsTheRowThatWasStored() {
        start(regular(JoinKind.LEFT, APPEND, UPSERT), JoinSubtasks.AMPLE);
        send(0, row(7, 100));
        send(1, row(7, 1, UPDATE_AFTER));
        send(1, row(7, 2, INSERT));
        send(1, row(7, 999, DELETE));

        assertThat(results())
                .containsExactly(
                        "+I[7, 100, null, null]",
                        "-D[7, 100, null, null]",
                        "+I[7, 100, 7, 1]",
                        "-U[7, 100, 7, 1]",
                        "+U[7, 100, 7, 2]",
                        "-D[7, 100, 7, 2]",
                        "+I[7, 100, null, null]");
    }

    @Test
    void factsWaitForTheDimensionOrABarrier() {
        start(regular(JoinKind.LEFT, APPEND, APPEND, Duration.ZERO, true), JoinSubtasks.AMPLE);
        send(0, row(7, 100));
        send(1, row(7, 1));
        assertThat(results()).isEmpty();

        subtasks.restore(2);
        assertThat(results()).containsExactly("+I[7, 100, 7, 1]");

        send(0, row(8, 101));
        send(1, row(8, 2));
        subtasks.each(StreamJoiner::dimensionsLoaded);
        send(0, row(9, 102));
        assertThat(results()).containsExactly("+I[8, 101, 8, 2]", "+I[9, 102, null, null]");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, JoinSubtasks.AMPLE})
    void aRowLivesForItsTimeAcrossARestore(long memoryBytes) {
        start(regular(JoinKind.INNER, APPEND, RETRACT, Duration.ofSeconds(10), false), memoryBytes);
        clock.set(5_000);
        send(1, row(7, 1, INSERT));
        subtasks.restore(3);

        clock.set(14_999);
        send(0, row(7, 100));
        clock.set(15_000);
        send(0, row(7, 101));
        subtasks.restore(2);
        clock.set(14_000);
        send(0, row(7, 102));
        send(1, row(7, 1, DELETE));

        assertThat(results()).containsExactly("+I[7, 100, 7, 1]");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, JoinSubtasks.AMPLE})
    void aRowOfAnIntervalJoinIsMatchedOrPaddedButNeverBoth(long memoryBytes) {
        start(interval(JoinKind.LEFT, -5_000, 0), memoryBytes);
        send(0, row(7, 20_000 * MILLI));
        send(0, row(8, 20_000 * MILLI));
        subtasks.restore(2);
        subtasks.each(joiner -> joiner.advance(25_000));
        send(1, row(7, 25_000 * MILLI + 999));
        assertThat(results()).containsExactly("+I[7, 20000000, 7, 25000999]");
        assertThat(subtasks.resultWatermark(25_000)).isEqualTo(20_000);

        subtasks.restore(3);
        subtasks.each(joiner -> joiner.advance(25_001));
        assertThat(results()).containsExactly("+I[8, 20000000, null, null]");

        subtasks.restore(1);
        send(1, row(8, 25_000 * MILLI));
        subtasks.each(joiner -> joiner.advance(Watermarks.END));
        assertThat(results()).isEmpty();
    }

    @Test
    void refusesStateThatItCannotRead() {
        start(regular(JoinKind.INNER, APPEND, APPEND), JoinSubtasks.AMPLE);
        subtasks.checkpoint();
        JoinHost host = new JoinHost(subtasks.store, 0, 1, true, () -> 0, JoinHost.PAGE_BYTES);
        StreamJoiner other = new StreamJoiner(
                regular(JoinKind.INNER, APPEND, APPEND, Duration.ofDays(1), false),
                host,
                new EvaluationContext(ZoneOffset.UTC, clock),
                changelog::apply);

        assertThatThrownBy(other::restore).hasMessageContaining("other columns, keys, bounds or state TTL");
        subtasks.store.put(0, Shelf.HEADER, new byte[] {2});
        assertThatThrownBy(other::restore).hasMessageContaining("join state of version 2");
    }

    private void start(StreamJoin join, long memoryBytes) {
        clock = new ManualClock(directory);
        changelog = new Changelog(join instanceof IntervalJoin ? APPEND : RETRACT, List.of());
        subtasks = new JoinSubtasks(join, JoinHost.PAGE_BYTES, clock, changelog::apply);
        subtasks.memoryBytes = memoryBytes;
    }

    private void send(int port, List<Object> row) {
        subtasks.accept(port, List.of(row));
    }

    private List<String> results() {
        subtasks.settle();
        return changelog.take();
    }
}
