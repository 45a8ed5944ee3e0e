package dev.millrace.rowdata.task;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.TableFunction;
import dev.millrace.rowdata.BatchRow;
import dev.millrace.rowdata.Conversion;
import dev.millrace.rowdata.FlinkTypes;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * A table function that Flink's generated code calls, so its arguments and results mean exactly what they mean in Flink.
 *
 * @param input the row that the code makes the arguments from
 */
public record GeneratedRows(
        String name, GeneratedFunction<FlatMapFunction<RowData, RowData>> code, List<LogicalType> input, RowType output)
        implements TableFunction {
    @Override
    public List<Column> columns() {
        return output.getFields().stream()
                .map(field -> new Column(field.getName(), FlinkTypes.heldAs(field.getType())))
                .toList();
    }

    @Override
    public Generator open(EvaluationContext context) {
        return new Evaluation(GeneratedCode.open(code, context));
    }

    private final class Evaluation implements Generator, Collector<RowData> {
        private final FlatMapFunction<RowData, RowData> function;
        private final BatchRow view = new BatchRow(input);
        private final Conversion[] conversions =
                output.getChildren().stream().map(Conversion::of).toArray(Conversion[]::new);
        private final RowData.FieldGetter[] getters = IntStream.range(0, conversions.length)
                .mapToObj(column ->
                        RowData.createFieldGetter(output.getTypeAt(column).copy(true), column))
                .toArray(RowData.FieldGetter[]::new);
        private @Nullable Batch loaded;
        private @Nullable Output target;

        Evaluation(FlatMapFunction<RowData, RowData> function) {
            this.function = function;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public void generate(Batch arguments, int row, Output results) {
            if (arguments != loaded) {
                view.load(arguments);
                loaded = arguments;
            }
            target = results;
            try {
                function.flatMap(view.at(row), this);
            } catch (Exception e) {
                throw new MillraceException(null, GeneratedCode.describe(e), null, e);
            }
        }

        @Override
        public void collect(RowData row) {
            Output results = requireNonNull(target);
            for (int column = 0; column < getters.length; column++) {
                results.column(column).appendBoxed(conversions[column].toBox(getters[column].getFieldOrNull(row)));
            }
            results.endRow();
        }

        @Override
        public void close() {}
    }
}
