package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ValueText;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes other columns of a batch's: it picks among them and those that a function adds.
 *
 * @param added null if every column is one of the input's
 */
public record ColumnMapping(List<DataType> input, @Nullable BatchFunction added, List<Integer> picks)
        implements BatchFunction {
    @Override
    public Running open(EvaluationContext context) {
        Running function = added == null ? null : added.open(context);
        return new Running() {
            @Override
            public Batch apply(Batch rows, Findings findings) {
                return (function == null ? rows : function.apply(rows, findings)).select(picks);
            }

            @Override
            public String show(Batch rows, int row) {
                return ValueText.ofRow(input, rows.row(row));
            }
        };
    }
}
