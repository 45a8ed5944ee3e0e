package dev.millrace.engine.job;

import dev.millrace.core.connect.ProblemKind;
import dev.millrace.engine.cluster.FlinkJob;
import dev.millrace.operator.task.ProblemWriterOperator;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How many rows a job or SELECT has had a problem with.
 *
 * @param byKind those recorded in {@code system.stream_errors}; no count is zero
 * @param rowsWithExtraFields those that had more fields than columns, which are only counted
 * @param first the lines that describe the first one since the job last started; none if there was none
 */
public record ProblemCounts(Map<ProblemKind, Long> byKind, long rowsWithExtraFields, List<String> first) {
    static final ProblemCounts NONE = new ProblemCounts(Map.of(), 0, List.of());

    static ProblemCounts of(FlinkJob job) {
        return of(job.accumulators());
    }

    static ProblemCounts of(Map<String, Object> accumulators) {
        Map<ProblemKind, Long> counts = new EnumMap<>(ProblemKind.class);
        for (ProblemKind kind : ProblemKind.values()) {
            if (accumulators.get(ProblemWriterOperator.COUNT_PREFIX + kind.label()) instanceof Long count) {
                counts.put(kind, count);
            }
        }
        long extra = accumulators.get(ProblemWriterOperator.EXTRA_FIELDS_COUNT) instanceof Long count ? count : 0;
        List<String> first = accumulators.get(ProblemWriterOperator.FIRST_PROBLEM) instanceof List<?> texts
                ? texts.stream().flatMap(text -> text.toString().lines()).toList()
                : List.of();
        return new ProblemCounts(Collections.unmodifiableMap(counts), extra, first);
    }

    /** The recorded rows, such as "2 short, 1 late". */
    public String describeKinds() {
        return byKind.entrySet().stream()
                .map(kind -> kind.getValue() + " " + kind.getKey().label()
                        + (kind.getKey() == ProblemKind.FUTURE ? " (check the time zone)" : ""))
                .collect(Collectors.joining(", "));
    }
}
