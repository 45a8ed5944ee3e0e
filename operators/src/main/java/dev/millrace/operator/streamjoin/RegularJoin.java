package dev.millrace.operator.streamjoin;

import dev.millrace.core.batch.Changes;
import dev.millrace.expression.Expr;
import dev.millrace.operator.join.JoinKind;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins every row to every partner that has come or will come. It yields the left columns, the right ones unless it is
 * SEMI or ANTI, and kinds unless it {@code yields} APPEND.
 *
 * @param nullSafe for each key, whether NULL matches NULL
 * @param condition over the left columns followed by the right ones
 * @param timesToLive for each side, how long after it was written a row is forgotten; zero for never
 * @param waitsForLoad for each side, whether its rows wait until the job's dimension tables have loaded
 */
public record RegularJoin(
        JoinKind kind,
        JoinInput left,
        JoinInput right,
        List<Boolean> nullSafe,
        @Nullable Expr condition,
        Changes yields,
        List<Duration> timesToLive,
        List<Boolean> waitsForLoad)
        implements StreamJoin {
    @Override
    public String describe() {
        return "RegularJoin (" + kind + ")";
    }
}
