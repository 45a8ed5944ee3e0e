package dev.millrace.operator.changelog;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.operator.sort.SortKey;
import dev.millrace.operator.state.RowCodec;
import java.util.Arrays;
import java.util.List;

/** A least or greatest value that can be withdrawn. Its box is a bag of all the group's values, the best first. */
final class BagFold implements RunningFold {
    private static final int NULL_AT = 0;

    private final int argument;
    private final int box;
    private final SortableRows values;

    BagFold(RunningCall call, int box) {
        this.box = box;
        argument = call.argument();
        List<DataType> type = List.of(call.type());
        SortKey order = new SortKey(0, call.kind() == RunningCall.Kind.GREATEST, false);
        values = new SortableRows(type, List.of(order), new RowCodec(type));
    }

    @Override
    public Vector run(Steps steps, int[] signs, Batch rows) {
        values.begin(rows.select(List.of(argument)));
        ByteBuilder results = new ByteBuilder();
        results.append((byte) 0);
        int[] starts = new int[2 * steps.size()];
        for (int row = 0; row < steps.size(); row++) {
            SortedBag bag = (SortedBag) requireNonNull(steps.groups[row].boxes[box]);
            if (steps.opens[row]) {
                bag.clear();
            }
            byte[] before = bag.first();
            if (signs[row] != 0) {
                values.moveTo(row);
                if (signs[row] > 0) {
                    bag.add(values.entry());
                } else {
                    bag.remove(values.entry());
                }
            }
            byte[] after = bag.first();
            starts[2 * row] = before == null ? NULL_AT : SortableRows.copyRow(before, results);
            starts[2 * row + 1] = starts[2 * row];
            if (!Arrays.equals(before, after)) {
                steps.changes[row] = true;
                starts[2 * row + 1] = after == null ? NULL_AT : SortableRows.copyRow(after, results);
            }
        }
        return values.codec
                .decode(results.reserve(RowCodec.SLACK), starts, starts.length)
                .get(0);
    }
}
