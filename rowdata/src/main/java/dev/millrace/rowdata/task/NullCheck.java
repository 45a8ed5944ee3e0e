package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ValueText;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import java.util.List;
import java.util.Map;

/**
 * Keeps the rows that have NULL in a NOT NULL column from a table.
 *
 * @param required by position, the name of each such column
 * @param records if not, the user has asked for such rows to be dropped
 */
public record NullCheck(String table, List<DataType> types, Map<Integer, String> required, boolean records)
        implements BatchFunction, BatchFunction.Running {
    @Override
    public Running open(EvaluationContext context) {
        return this;
    }

    @Override
    public Batch apply(Batch rows, Findings findings) {
        required.forEach((column, name) -> {
            boolean[] nulls = rows.column(column).nulls();
            for (int row = 0; nulls != null && row < rows.size(); row++) {
                if (nulls[row] && records) {
                    findings.setAside(
                            row, ProblemKind.UNWRITABLE, "the column " + name + " of " + table + " cannot be NULL");
                } else if (nulls[row]) {
                    findings.skip(row);
                }
            }
        });
        return rows;
    }

    @Override
    public String show(Batch rows, int row) {
        return ValueText.ofRow(types, rows.row(row));
    }
}
