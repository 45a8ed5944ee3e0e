package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.Vector;
import dev.millrace.operator.sequence.Backlog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Runs a {@link GroupAggregate}. It only notes each row's group, and then folds the batch one call at a time. */
final class GroupAggregator extends ChangelogSequencer<Group> {
    private final GroupAggregate operation;
    private final Consumer<Batch> results;
    private final List<RunningFold> folds = new ArrayList<>();

    /** The boxes that hold a bag. */
    private final List<Integer> bags = new ArrayList<>();

    private int boxedCalls;
    private Steps steps = new Steps(0);

    GroupAggregator(GroupAggregate operation, Consumer<Batch> results) {
        super(operation.input());
        this.operation = operation;
        this.results = results;
        for (RunningCall call : operation.calls()) {
            if (call.kind().keepsValues()) {
                bags.add(boxedCalls);
                folds.add(new BagFold(call, boxedCalls++));
            } else if (RunningFold.isBoxed(call)) {
                folds.add(new BoxFold(call, input.types().get(call.argument()), folds.size(), boxedCalls++));
            } else {
                folds.add(new WordFold(call, folds.size()));
            }
        }
    }

    @Override
    public Group create(Backlog.Disk disk) {
        Group group = new Group(folds.size(), boxedCalls);
        for (int box : bags) {
            group.boxes[box] = new SortedBag(disk);
        }
        return group;
    }

    @Override
    public void begin(Batch batch) {
        super.begin(batch);
        steps = new Steps(batch.size());
    }

    @Override
    boolean take(Group group, int row, long time) {
        steps.groups[row] = group;
        if (withdraws(row) && group.rows == 0) {
            return false;
        }
        steps.signs[row] = withdraws(row) ? -1 : 1;
        steps.opens[row] = group.rows == 0;
        group.rows += steps.signs[row];
        steps.closes[row] = group.rows == 0;
        renew(group, time);
        // With no call and no withdrawal, as in SELECT DISTINCT, only that a group exists is of any use.
        return steps.opens[row] || !folds.isEmpty() || input.changes().hasKinds() || input.expires();
    }

    @Override
    public void flush() {
        if (steps.size() == 0) {
            return;
        }
        List<Vector> values = new ArrayList<>();
        for (int call = 0; call < folds.size(); call++) {
            values.add(folds.get(call).run(steps, signs(operation.calls().get(call)), rows));
        }
        yieldChanges(new Batch(values, 2 * steps.size()));
        for (int row = 0; row < steps.size() && !bags.isEmpty(); row++) {
            steps.groups[row].clearBagsIfEmpty();
        }
        steps = new Steps(0);
    }

    private int[] signs(RunningCall call) {
        long[] passes = RunningCall.truths(rows, call.filter());
        boolean[] nulls = call.argument() == RunningCall.NONE
                ? null
                : rows.column(call.argument()).nulls();
        boolean ignoresWithdrawals = call.kind().chooses() && input.changes().hasKinds();
        if (passes == null && nulls == null && !ignoresWithdrawals) {
            return steps.signs;
        }
        int[] signs = steps.signs.clone();
        for (int row = 0; row < signs.length; row++) {
            if ((passes != null && passes[row] == 0)
                    || (nulls != null && nulls[row])
                    || (ignoresWithdrawals && signs[row] < 0)) {
                signs[row] = 0;
            }
        }
        return signs;
    }

    /** With a time to live, a group is yielded again even if unchanged, so that later operators keep it too. */
    private void yieldChanges(Batch values) {
        ChangeList changes = new ChangeList(operation.yields());
        for (int row = 0; row < steps.size(); row++) {
            if (steps.opens[row]) {
                changes.add(Changes.INSERT, 2 * row + 1);
            } else if (steps.closes[row]) {
                changes.add(Changes.DELETE, 2 * row);
            } else if (steps.signs[row] != 0 && (steps.changes[row] || input.expires())) {
                changes.add(Changes.UPDATE_BEFORE, 2 * row);
                changes.add(Changes.UPDATE_AFTER, 2 * row + 1);
            }
        }
        changes.drain(results, (picked, count) -> {
            int[] sources = new int[count];
            Arrays.setAll(sources, index -> picked[index] / 2);
            return rows.select(input.keys())
                    .gather(sources, count)
                    .beside(values.gather(picked, count).columns());
        });
    }

    @Override
    void clear(Group group) {
        group.rows = 0;
        // Earlier rows of the batch may have yet to be folded.
        if (steps.size() == 0) {
            group.clearBagsIfEmpty();
        }
    }

    @Override
    public boolean isEmpty(Group group) {
        return group.rows == 0;
    }

    @Override
    public long memoryBytes(Group group) {
        return group.memoryBytes();
    }

    @Override
    public long rows(Group group) {
        return 1;
    }

    @Override
    void writeContents(Group group, DataOutputView out) throws IOException {
        group.write(out);
    }

    @Override
    void readContents(Group group, DataInputView in) throws IOException {
        group.read(in);
    }
}
