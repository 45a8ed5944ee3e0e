package dev.millrace.operator.streamjoin;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.operator.join.JoinKind;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Joins of rows that are a key and a value, both numbers. In an interval join the value is the time. */
final class NumberJoins {
    static final List<DataType> TYPES = List.of(DataType.BIGINT, DataType.BIGINT);

    private NumberJoins() {}

    static RegularJoin regular(JoinKind kind, Changes left, Changes right) {
        return regular(kind, left, right, Duration.ZERO, false);
    }

    /** An UPSERT side's unique key is the join's key. */
    static RegularJoin regular(JoinKind kind, Changes left, Changes right, Duration timeToLive, boolean leftWaits) {
        return new RegularJoin(
                kind,
                input(left),
                input(right),
                List.of(false),
                null,
                Changes.RETRACT,
                List.of(timeToLive, timeToLive),
                List.of(leftWaits, false));
    }

    static IntervalJoin interval(JoinKind kind, long leastMillis, long greatestMillis) {
        JoinInput input = input(Changes.APPEND);
        return new IntervalJoin(kind, input, input, List.of(false), null, List.of(1, 1), leastMillis, greatestMillis);
    }

    /** A key, a value, and perhaps a kind. */
    static List<Object> row(long... values) {
        return Arrays.stream(values).<Object>mapToObj(Long::valueOf).toList();
    }

    static List<List<Object>> rows(int first, int end, IntFunction<List<Object>> row) {
        return IntStream.range(first, end).mapToObj(row).toList();
    }

    private static JoinInput input(Changes changes) {
        return new JoinInput(TYPES, List.of(0), changes, changes == Changes.UPSERT ? List.of(0) : List.of());
    }
}
