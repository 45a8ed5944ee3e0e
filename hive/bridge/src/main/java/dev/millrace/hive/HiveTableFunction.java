package dev.millrace.hive;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.RowFailures;
import dev.millrace.expression.TableFunction;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A table function that is a {@code GenericUDTF}, Hive's own or a user's. */
public record HiveTableFunction(HiveCall call, List<Column> columns) implements TableFunction {
    /** What is wrong is a {@link MillraceException} with no span. */
    public static HiveTableFunction of(FunctionClass function, List<Expr> arguments, ZoneId zone) {
        HiveCall call = HiveCall.of(function, arguments);
        StructObjectInspector rows = initialize(call, function.newInstance(GenericUDTF.class), zone);
        return new HiveTableFunction(call, ((DataType.StructOf) Inspectors.typeOf(rows)).fields());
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
        return new Forwarding(call, context);
    }

    private static final class Forwarding implements Generator {
        private final HiveCall call;
        private final GenericUDTF instance;
        private final HiveCall.RowConverter rows;
        private final StructObjectInspector inspector;
        private final List<? extends StructField> fields;
        private final List<FromHive> converters;
        private final boolean onTables;
        private @Nullable Output output;
        private long yieldedAtClose;

        Forwarding(HiveCall call, EvaluationContext context) {
            this.call = call;
            instance = call.function().newInstance(GenericUDTF.class);
            rows = call.converter();
            inspector = initialize(call, instance, context.zone());
            fields = inspector.getAllStructFieldRefs();
            converters = fields.stream()
                    .map(field -> FromHive.of(field.getFieldObjectInspector()))
                    .toList();
            onTables = context.failures() == RowFailures.FATAL;
            instance.setCollector(this::forward);
        }

        @Override
        public void generate(Batch arguments, int row, Output target) {
            output = target;
            call.running(() -> instance.process(rows.convert(arguments, row)));
        }

        /** A job closes its functions after its last checkpoint, when neither results nor problem rows can be written. */
        @Override
        public void close() {
            output = null;
            call.running(instance::close);
            if (yieldedAtClose == 0) {
                return;
            }
            String problem = "the table function " + call.function().name()
                    + " forwards rows from close(), which belong to no row";
            String remedy = "Write it as an aggregate, and explode its result.";
            if (onTables) {
                throw new MillraceException(problem, remedy);
            }
            LoggerFactory.getLogger(HiveTableFunction.class)
                    .warn("Rows dropped: {}, since {}. {}", yieldedAtClose, problem, remedy);
        }

        private void forward(@Nullable Object row) {
            if (output == null) {
                yieldedAtClose++;
                return;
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
