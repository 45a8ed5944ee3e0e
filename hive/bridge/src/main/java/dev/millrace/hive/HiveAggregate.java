package dev.millrace.hive;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.GroupFunction;
import java.time.ZoneId;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFBridge;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver2;
import org.apache.hadoop.hive.ql.udf.generic.SimpleGenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** An aggregate that is a {@code GenericUDAFResolver} or the older {@code UDAF}, Hive's own or a user's. */
@SuppressWarnings("deprecation")
public record HiveAggregate(HiveCall call, DataType type, ZoneId zone) implements GroupFunction {
    /** An evaluator that has been initialized, and what describes the values that it gives. */
    record Phase(GenericUDAFEvaluator evaluator, ObjectInspector output) {}

    /** What is wrong is a {@link MillraceException} with no span. */
    public static HiveAggregate of(FunctionClass function, List<Expr> arguments, ZoneId zone) {
        HiveCall call = HiveCall.of(function, arguments);
        ObjectInspector partial =
                phase(call, zone, Mode.PARTIAL1, call.inspectors()).output();
        ObjectInspector result = phase(call, zone, Mode.FINAL, new HivePartials(partial).inspector())
                .output();
        return new HiveAggregate(call, Inspectors.typeOf(result), zone);
    }

    static Phase phase(HiveCall call, ZoneId zone, Mode mode, ObjectInspector... input) {
        return call.initializing(() -> {
            GenericUDAFEvaluator evaluator = evaluator(call);
            evaluator.configure(HiveClasses.taskContext(zone));
            return new Phase(evaluator, evaluator.init(mode, input));
        });
    }

    private static GenericUDAFEvaluator evaluator(HiveCall call) throws HiveException {
        Object instance = call.function().newInstance(Object.class);
        GenericUDAFResolver resolver =
                instance instanceof UDAF old ? new GenericUDAFBridge(old) : (GenericUDAFResolver) instance;
        // DISTINCT is applied before the function sees a row.
        SimpleGenericUDAFParameterInfo parameters =
                new SimpleGenericUDAFParameterInfo(call.inspectors(), false, false, false);
        return resolver instanceof GenericUDAFResolver2 newer
                ? newer.getEvaluator(parameters)
                : resolver.getEvaluator(parameters.getParameters());
    }

    @Override
    public String name() {
        return call.function().name();
    }

    @Override
    public Growth growth() {
        boolean fewNumbers = name().equals("corr") || name().startsWith("covar_") || name().startsWith("regr_");
        return call.function().isBuiltIn() && fewNumbers ? Growth.NONE : Growth.WITH_VALUES;
    }

    @Override
    public boolean canFail() {
        return growth() != Growth.NONE;
    }

    @Override
    public Accumulator<?> open() {
        return new HiveAccumulator(call, zone);
    }
}
