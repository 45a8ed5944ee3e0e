package dev.millrace.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.type.DataType;
import dev.millrace.operator.aggregate.AggregateCall;
import dev.millrace.operator.aggregate.Aggregation;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.operator.window.WindowSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ChangedGroupsTest {
    private static final List<AggregateCall> CALLS = List.of(
            new AggregateCall(AggregateCall.Kind.COUNT, List.of(), false, DataType.BIGINT),
            new AggregateCall(AggregateCall.Kind.COUNT, List.of(2), true, DataType.BIGINT),
            new AggregateCall(AggregateCall.Kind.SUM, List.of(2), true, DataType.BIGINT),
            new AggregateCall(AggregateCall.Kind.MAX, List.of(0), false, DataType.STRING));

    static IntStream seeds() {
        return IntStream.range(0, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void leaveAKeyedTableAsAllGroupsWouldAfterEveryWindowThroughRestores(int seed) {
        List<Subtasks.Result> all = run(seed, false);
        List<Subtasks.Result> changed = run(seed, true);

        assertThat(changed).hasSizeLessThan(all.size() / 2);
        all.stream()
                .map(Subtasks.Result::windowEnd)
                .distinct()
                .forEach(end -> assertThat(tableAt(end, changed)).isEqualTo(tableAt(end, all)));
    }

    private static List<Subtasks.Result> run(int seed, boolean onlyChanges) {
        RandomHistory history = new RandomHistory(seed);
        WindowGrid grid = history.grid(WindowSpec.INFINITE);
        return history.run(new Aggregation(grid, RandomHistory.TYPES, List.of(1), CALLS, false, onlyChanges), 1)
                .results;
    }

    private static Map<Object, List<Object>> tableAt(long end, List<Subtasks.Result> results) {
        Map<Object, List<Object>> table = new HashMap<>();
        results.stream()
                .filter(result -> result.windowEnd() <= end)
                .forEach(result -> table.put(result.row().get(0), result.row()));
        return table;
    }
}
