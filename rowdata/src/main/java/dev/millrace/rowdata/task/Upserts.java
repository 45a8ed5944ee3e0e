package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ValueText;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Turns retractions into upserts by a key. The old row of an update is left out where its new row comes next with the
 * same key, so the key is never absent in between. Otherwise it is a delete.
 */
public record Upserts(List<DataType> types, List<Integer> key) implements BatchFunction, BatchFunction.Running {
    @Override
    public Running open(EvaluationContext context) {
        return this;
    }

    @Override
    public Batch apply(Batch rows, Findings findings) {
        long[] kinds = Arrays.copyOf(Changes.kinds(rows), rows.size());
        for (int row = 0; row < rows.size(); row++) {
            if (kinds[row] == Changes.UPDATE_BEFORE) {
                kinds[row] = Changes.DELETE;
                if (row + 1 < rows.size() && !Changes.withdraws(kinds[row + 1]) && sharesKeyWithNext(rows, row)) {
                    findings.skip(row);
                }
            }
        }
        return new Batch(rows.columns().subList(0, types.size()), rows.size())
                .beside(List.of(new LongVector(kinds, null, kinds.length)));
    }

    private boolean sharesKeyWithNext(Batch rows, int row) {
        return key.stream()
                .map(rows::column)
                .allMatch(column -> Objects.equals(column.boxed(row), column.boxed(row + 1)));
    }

    @Override
    public String show(Batch rows, int row) {
        return ValueText.ofRow(types, rows.row(row));
    }
}
