package dev.millrace.operator.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.ProblemRecords;
import dev.millrace.operator.exchange.Progress;
import dev.millrace.operator.window.Watermarks;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.accumulators.LongMaximum;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.MapSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;

/**
 * Writes the records of a job's problem rows, and publishes their counts and the watermark as accumulators. There is one
 * for the whole job, which also ties all tasks into one failover region: they always restart together, as targets and
 * the source's coordinator require.
 */
@SuppressWarnings("NullAway.Init")
public final class ProblemWriterOperator extends WriterOperator {
    /** Followed by a kind's label, it names the accumulator that counts that kind. */
    public static final String COUNT_PREFIX = "millrace.problems.";

    /** The accumulator that counts rows with more fields than their stream has columns. */
    public static final String EXTRA_FIELDS_COUNT = "millrace.rows-with-extra-fields";

    /** The accumulator that lists one text: the first problem since the job last started. */
    public static final String FIRST_PROBLEM = "millrace.first-problem";

    /** The accumulator that holds the watermark. */
    public static final String WATERMARK = "millrace.watermark";

    /** The accumulator that says in words what troubles the source's readers, or is empty. */
    public static final String TROUBLE = "millrace.trouble";

    private transient Troubles troubles;
    private transient Map<String, Long> counts;
    private transient ListState<Map<String, Long>> savedCounts;
    private transient LongMaximum watermark;
    private transient ListAccumulator<String> firstProblem;

    public ProblemWriterOperator(Setup setup) {
        super(setup);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        counts = new HashMap<>();
        savedCounts = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>(
                        "counts", new MapSerializer<>(StringSerializer.INSTANCE, LongSerializer.INSTANCE)));
        savedCounts.get().forEach(saved -> saved.forEach(this::count));
        watermark = new LongMaximum(Watermarks.NONE);
        getRuntimeContext().addAccumulator(WATERMARK, watermark);
        firstProblem = new ListAccumulator<>();
        getRuntimeContext().addAccumulator(FIRST_PROBLEM, firstProblem);
        troubles = new Troubles();
        getRuntimeContext().addAccumulator(TROUBLE, troubles);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        savedCounts.update(List.of(new HashMap<>(counts)));
    }

    @Override
    void process(Parcel parcel) throws IOException {
        if (parcel instanceof Parcel.Trouble trouble) {
            troubles.add(trouble);
            return;
        }
        Parcel.Problems problems = (Parcel.Problems) parcel;
        Batch records = problems.records();
        count(EXTRA_FIELDS_COUNT, problems.rowsWithExtraFields());
        for (int row = 0; row < records.size(); row++) {
            count(COUNT_PREFIX + records.column(ProblemRecords.KIND_COLUMN).boxed(row), 1);
        }
        if (records.size() > 0) {
            if (firstProblem.getLocalValue().isEmpty()) {
                firstProblem.add(ProblemRecords.describe(records, 0));
            }
            write(records);
        }
    }

    @Override
    void passOn(Progress common) {
        watermark.add(common.watermark());
    }

    private void count(String accumulator, long rows) {
        if (rows > 0) {
            counts.merge(accumulator, rows, Long::sum);
            getRuntimeContext().getLongCounter(accumulator).add(rows);
        }
    }
}
