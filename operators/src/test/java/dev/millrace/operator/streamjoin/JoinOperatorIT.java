package dev.millrace.operator.streamjoin;

import static dev.millrace.operator.streamjoin.NumberJoins.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.exchange.GroupKeys;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.ParcelSerializer;
import dev.millrace.operator.exchange.Progress;
import dev.millrace.operator.flow.Destination;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.JoinStage;
import dev.millrace.operator.flow.Routing;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.state.MemoryBudget;
import dev.millrace.operator.state.StateSize;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.task.JoinOperator;
import dev.millrace.operator.task.ParcelOperator;
import dev.millrace.operator.task.StateGauge;
import dev.millrace.operator.window.Stamp;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.storage.FileSystemCheckpointStorage;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operator on RocksDB, with most of its rows spilled, through incremental checkpoints and changes of parallelism. */
class JoinOperatorIT {
    private static final int KEYS = 60_000;
    private static final long BUDGET_BYTES = 600_000;

    @TempDir
    Path directory;

    private final Changelog changelog = new Changelog(Changes.RETRACT, List.of());
    private final List<MemoryBudget.Share> others = new ArrayList<>();
    private final List<KeyedOneInputStreamOperatorTestHarness<Integer, Parcel, Parcel>> subtasks = new ArrayList<>();
    private long checkpoints;
    private long probe;
    private long probeHeard;

    @BeforeEach
    void leaveLittleMemory() {
        do {
            others.add(MemoryBudget.PROCESS.claim());
        } while (others.get(0).bytes() > BUDGET_BYTES);
    }

    @AfterEach
    void close() throws Exception {
        others.forEach(MemoryBudget.Share::close);
        stop();
    }

    @Test
    void spilledRowsSurviveRestoresAtOtherParallelisms() throws Exception {
        start(2, null);
        send(0, NumberJoins.rows(0, KEYS, key -> row(key, -key)));
        restart(3);
        send(1, NumberJoins.rows(0, KEYS, key -> row(key, 1, Changes.INSERT)));
        restart(1);
        send(1, NumberJoins.rows(0, KEYS / 2, key -> row(2L * key, 2, Changes.UPDATE_AFTER)));
        send(1, NumberJoins.rows(0, KEYS / 3, key -> row(3L * key, 0, Changes.DELETE)));
        restart(2);
        awaitResults();

        assertThat(changelog.table().size()).isEqualTo(KEYS);
        for (long key = 0; key < KEYS; key++) {
            List<Object> expected =
                    key % 3 == 0 ? Arrays.asList(key, -key, null, null) : row(key, -key, key, key % 2 == 0 ? 2 : 1);
            assertThat(changelog.table().get(expected)).isOne();
        }
        assertThat(size().rows()).isEqualTo(2 * KEYS - KEYS / 3);
        assertThat(size().spilledBytes()).isGreaterThan(2 * BUDGET_BYTES);
        assertThat(size().unbounded()).isTrue();
    }

    @Test
    void ticksJoinWhatWaitsWhenInputPauses() throws Exception {
        start(1, null);
        send(0, NumberJoins.rows(0, KEYS, key -> row(key, 0)));
        collect();
        assertThat(changelog.table().size()).isLessThan(KEYS);

        for (int second = 1; second <= KeyGroups.COUNT; second++) {
            subtasks.get(0).setProcessingTime(1000L * second);
        }
        collect();

        assertThat(changelog.table().size()).isEqualTo(KEYS);
    }

    private void start(int parallelism, OperatorSubtaskState state) throws Exception {
        JoinStage stage = new JoinStage(
                1,
                NumberJoins.regular(JoinKind.LEFT, Changes.APPEND, Changes.UPSERT),
                new Flow.Send(Destination.RESULTS, Routing.LOCAL));
        EvaluationContext context = new EvaluationContext(ZoneOffset.UTC, JobClock.MACHINE);
        int before = subtasks.size();
        stop();
        for (int subtask = 0; subtask < parallelism; subtask++) {
            KeyedOneInputStreamOperatorTestHarness<Integer, Parcel, Parcel> harness =
                    new KeyedOneInputStreamOperatorTestHarness<>(
                            new JoinOperator(stage, 1, true, JoinedTables.NONE, context),
                            new GroupKeys(parallelism),
                            Types.INT,
                            KeyGroups.COUNT,
                            parallelism,
                            subtask);
            subtasks.add(harness);
            harness.setStateBackend(new EmbeddedRocksDBStateBackend(true));
            harness.setCheckpointStorage(new FileSystemCheckpointStorage(directory.toUri()));
            harness.setup(new ParcelSerializer());
            if (state != null) {
                harness.initializeState(AbstractStreamOperatorTestHarness.repartitionOperatorState(
                        state, KeyGroups.COUNT, before, parallelism, subtask));
            }
            harness.open();
        }
        notifyProgress();
    }

    private void restart(int parallelism) throws Exception {
        OperatorSubtaskState[] states = new OperatorSubtaskState[subtasks.size()];
        checkpoints++;
        for (int subtask = 0; subtask < states.length; subtask++) {
            subtasks.get(subtask).prepareSnapshotPreBarrier(checkpoints);
            states[subtask] = subtasks.get(subtask).snapshot(checkpoints, 0);
        }
        collect();
        start(parallelism, AbstractStreamOperatorTestHarness.repackageState(states));
    }

    private void stop() throws Exception {
        for (AutoCloseable subtask : subtasks) {
            subtask.close();
        }
        subtasks.clear();
    }

    private void send(int port, List<List<Object>> rows) throws Exception {
        List<DataType> types = Collections.nCopies(rows.get(0).size(), DataType.BIGINT);
        List<Parcel> parcels = new ArrayList<>();
        for (int first = 0; first < rows.size(); first += 2000) {
            Batch batch = Batch.ofRows(types, rows.subList(first, first + 2000));
            new KeyGroups(subtasks.size())
                    .split(
                            batch.select(List.of(0)),
                            (part, numbers, count) ->
                                    parcels.add(new Parcel.Rows(part, port, Stamp.NONE, batch.gather(numbers, count))));
        }
        for (Parcel parcel : parcels) {
            subtasks.get(parcel.subtask()).processElement(parcel, 0);
        }
    }

    private void awaitResults() throws Exception {
        probe++;
        notifyProgress();
        assertThat(probeHeard).isEqualTo(probe);
    }

    private void notifyProgress() throws Exception {
        for (int subtask = 0; subtask < subtasks.size(); subtask++) {
            subtasks.get(subtask).processElement(new Parcel.Notice(subtask, 0, new Progress(0, 0, probe, true)), 0);
        }
        collect();
    }

    private void collect() {
        for (KeyedOneInputStreamOperatorTestHarness<Integer, Parcel, Parcel> subtask : subtasks) {
            var sent = subtask.getSideOutput(ParcelOperator.outputTo(Destination.RESULTS.stage()));
            while (sent != null && !sent.isEmpty()) {
                Parcel parcel = sent.remove().getValue();
                if (parcel instanceof Parcel.Rows rows) {
                    changelog.apply(rows.batch());
                } else if (parcel instanceof Parcel.Notice notice) {
                    probeHeard = notice.progress().probe();
                }
            }
        }
    }

    private StateSize size() {
        StateSize total = StateSize.NONE;
        for (KeyedOneInputStreamOperatorTestHarness<Integer, Parcel, Parcel> subtask : subtasks) {
            Map<String, Object> values = new HashMap<>();
            subtask.getEnvironment()
                    .getAccumulatorRegistry()
                    .getUserMap()
                    .forEach((name, accumulator) -> values.put(name, accumulator.getLocalValue()));
            total = total.plus(StateGauge.read(values));
        }
        return total;
    }
}
