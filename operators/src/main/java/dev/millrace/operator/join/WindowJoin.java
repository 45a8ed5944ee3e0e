package dev.millrace.operator.join;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.operator.window.BoundsColumns;
import dev.millrace.operator.window.CrowdedKey;
import dev.millrace.operator.window.Firing;
import dev.millrace.operator.window.Journal;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.operator.window.WindowOperation;
import dev.millrace.operator.window.WindowProcessor;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join of two window streams: the left on port 0 and the right on port 1.
 *
 * @param nullSafe for each key, whether NULL matches NULL
 * @param condition what a pair with equal keys must also meet, over the left columns followed by the right ones and {@code bounds}
 */
public record WindowJoin(
        JoinKind kind,
        Input left,
        Input right,
        List<Boolean> nullSafe,
        @Nullable Expr condition,
        BoundsColumns bounds) implements WindowOperation {
    /** One side's window, column types and key columns. */
    public record Input(WindowGrid grid, List<DataType> types, List<Integer> keys) implements Serializable {}

    @Override
    public List<WindowGrid> grids() {
        return List.of(left.grid(), right.grid());
    }

    @Override
    public List<Integer> keys(int port) {
        return (port == 0 ? left : right).keys();
    }

    @Override
    public WindowProcessor<?> open(Journal journal, RowSink output, EvaluationContext context) {
        return new Joiner(this, journal, output, context);
    }

    @Override
    public void fireCrowded(CrowdedKey key, Firing firing) {
        BlockJoiner joiner = new BlockJoiner(this, firing.context());
        firing.forEachWindow(key, window -> joiner.fire(key, window, firing.results(window)));
    }

    @Override
    public String describe() {
        return "WindowJoin (" + kind + (nullSafe.isEmpty() ? ", no equal keys, in one subtask)" : ", hashed by key)");
    }
}
