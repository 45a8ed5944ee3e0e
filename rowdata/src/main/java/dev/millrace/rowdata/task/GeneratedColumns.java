package dev.millrace.rowdata.task;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.ValueText;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.rowdata.BatchBuilder;
import dev.millrace.rowdata.BatchRow;
import dev.millrace.rowdata.FlinkTypes;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Adds columns that Flink's generated code computes, so they mean exactly what they mean in Flink. A row on which the
 * code throws is set aside, and gets NULLs.
 *
 * @param input the first columns of each batch
 * @param fields fields of those, which the code reads as further columns
 * @param readsClock whether the code reads one more column after those, of type {@link #CLOCK}
 */
public record GeneratedColumns(
        GeneratedFunction<FlatMapFunction<RowData, RowData>> code,
        List<LogicalType> input,
        List<FieldColumns.Field> fields,
        boolean readsClock,
        List<LogicalType> output)
        implements BatchFunction {
    /** The time on the job's clock. */
    public static final LogicalType CLOCK = new LocalZonedTimestampType(false, 3);

    @Override
    public Running open(EvaluationContext context) {
        return new Evaluation(GeneratedCode.open(code, context), context.clock());
    }

    private final class Evaluation implements Running, Collector<RowData> {
        private final FlatMapFunction<RowData, RowData> function;
        private final JobClock clock;
        private final BatchRow view;
        private final BatchBuilder results = new BatchBuilder(output, false);
        private @Nullable RowData result;

        Evaluation(FlatMapFunction<RowData, RowData> function, JobClock clock) {
            this.function = function;
            this.clock = clock;
            List<LogicalType> read = new ArrayList<>(input);
            fields.forEach(field -> read.add(field.type()));
            if (readsClock) {
                read.add(CLOCK);
            }
            view = new BatchRow(read);
        }

        @Override
        public Batch apply(Batch rows, Findings findings) {
            Batch read = new Batch(rows.columns().subList(0, input.size()), rows.size())
                    .beside(FieldColumns.of(rows, fields));
            long micros = clock.epochMillis() * Times.MICROS_PER_MILLI;
            view.load(readsClock ? read.beside(List.of(Vector.repeat(Storage.LONG, micros, rows.size()))) : read);
            boolean someRemoved = findings.removedCount() > 0;
            for (int row = 0; row < rows.size(); row++) {
                if ((!someRemoved || !findings.isRemoved(row)) && evaluate(row, findings)) {
                    results.add(requireNonNull(result));
                } else {
                    results.addNulls();
                }
            }
            return rows.beside(results.take().columns());
        }

        private boolean evaluate(int row, Findings findings) {
            try {
                function.flatMap(view.at(row), this);
                return true;
            } catch (Exception e) {
                findings.setAside(row, ProblemKind.UNPARSABLE, "an expression failed: " + GeneratedCode.describe(e));
                return false;
            }
        }

        @Override
        public void collect(RowData row) {
            result = row;
        }

        @Override
        public void close() {}

        @Override
        public String show(Batch rows, int row) {
            return ValueText.ofRow(input.stream().map(FlinkTypes::heldAs).toList(), rows.row(row));
        }
    }
}
