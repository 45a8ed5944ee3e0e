package dev.millrace.hive;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.TableFunction;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.jspecify.annotations.Nullable;

/** A table function that is a {@code GenericUDTF}, Hive's own or a user's. */
public record HiveTableFunction(HiveCall call, List<Column> columns, boolean holdsRows) implements TableFunction {
    /** What is wrong is a {@link MillraceException} with no span. */
    public static HiveTableFunction of(FunctionClass function, List<Expr> arguments, ZoneId zone) {
        HiveCall call = HiveCall.of(function, arguments);
        StructObjectInspector rows = initialize(call, function.newInstance(GenericUDTF.class), zone);
        return new HiveTableFunction(
                call,
                ((DataType.StructOf) Inspectors.typeOf(rows)).fields(),
                CallGraph.of(function.load()).forwardsOutsideProcess());
    }

    private static StructObjectInspector initialize(HiveCall call, GenericUDTF instance, ZoneId zone) {
        List<String> names = IntStream.range(0, call.arguments().size())
                .mapToObj(index -> "_col" + index)
                .toList();
        return call.initializing(() -> {
            instance.configure(HiveClasses.taskContext(zone));
            return instance.initialize(
                    ObjectInspectorFactory.getStandardStructObjectInspector(names, List.of(call.inspectors())));
        });
    }

    @Override
    public String name() {
        return call.function().name();
    }

    @Override
    public Generator open(EvaluationContext context) {
        return new Forwarding(context);
    }

    private final class Forwarding implements Generator {
        private final GenericUDTF instance;
        private final HiveCall.RowConverter rows;
        private final StructObjectInspector inspector;
        private final List<? extends StructField> fields;
        private final List<FromHive> converters;
        private @Nullable Output output;

        Forwarding(EvaluationContext context) {
            instance = call.function().newInstance(GenericUDTF.class);
            rows = call.converter();
            inspector = initialize(call, instance, context.zone());
            fields = inspector.getAllStructFieldRefs();
            converters = fields.stream()
                    .map(field -> FromHive.of(field.getFieldObjectInspector()))
                    .toList();
            instance.setCollector(this::forward);
        }

        @Override
        public void generate(Batch arguments, int row, Output target) {
            output = target;
            call.running(() -> instance.process(rows.convert(arguments, row)));
        }

        @Override
        public void finish(Output target) {
            output = target;
            call.running(instance::close);
        }

        @Override
        public void close() {
            output = null;
            call.running(instance::close);
        }

        private void forward(@Nullable Object row) {
            if (output == null && holdsRows) {
                // It has had no row since it was opened, or its query has been given up.
                return;
            } else if (output == null) {
                throw new UnsupportedOperationException(
                        name() + " forwards rows at its end through another class; call forward in close() itself");
            }
            for (int index = 0; index < fields.size(); index++) {
                output.column(index)
                        .appendBoxed(
                                converters.get(index).convert(inspector.getStructFieldData(row, fields.get(index))));
            }
            output.endRow();
        }
    }
}
