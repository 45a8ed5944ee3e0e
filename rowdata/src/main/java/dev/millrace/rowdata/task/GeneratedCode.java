package dev.millrace.rowdata.task;

import dev.millrace.core.error.MillraceException;
import dev.millrace.expression.EvaluationContext;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.api.common.functions.util.RuntimeUDFContext;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedFunction;

/** Runs a function that Flink has generated, outside Flink's operators. */
final class GeneratedCode {
    private GeneratedCode() {}

    /** An instance that is closed with the context's resources. */
    static FlatMapFunction<RowData, RowData> open(
            GeneratedFunction<FlatMapFunction<RowData, RowData>> code, EvaluationContext context) {
        // In a task it is the job's, which has the user's functions too.
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        FlatMapFunction<RowData, RowData> function = code.newInstance(loader);
        FunctionUtils.setFunctionRuntimeContext(
                function,
                new RuntimeUDFContext(
                        new TaskInfoImpl(code.getClassName(), 1, 0, 1, 0),
                        loader,
                        new ExecutionConfig(),
                        Map.of(),
                        new HashMap<>(),
                        UnregisteredMetricsGroup.createOperatorMetricGroup()));
        try {
            FunctionUtils.openFunction(function, DefaultOpenContext.INSTANCE);
        } catch (Exception e) {
            throw new MillraceException(null, "cannot prepare an expression: " + e.getMessage(), null, e);
        }
        context.resources().add(() -> {
            try {
                FunctionUtils.closeFunction(function);
            } catch (Exception e) {
                throw new IOException("cannot close a function: " + describe(e), e);
            }
        });
        return function;
    }

    static String describe(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }
}
