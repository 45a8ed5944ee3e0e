package dev.millrace.cli.soak;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How one job's target differs from what was expected.
 *
 * @param repeated copies of expected rows beyond the first
 * @param wrong rows that were not expected at all
 */
record Tally(SoakJob job, long expected, long lost, long repeated, long wrong) {
    private static final String LAYOUT = "%-14s %-20s %9s %6s %9s %6s%s";
    static final String HEADING = LAYOUT.formatted("job", "target", "expected", "lost", "repeated", "wrong", "");

    static Tally of(SoakJob job, Input input, List<String> found) {
        Set<String> expected = job.expected(input).collect(Collectors.toSet());
        List<String> right = found.stream().filter(expected::contains).toList();
        int distinct = new HashSet<>(right).size();
        return new Tally(
                job, expected.size(), expected.size() - distinct, right.size() - distinct, found.size() - right.size());
    }

    /** A job that was expected to write nothing has shown nothing, so that is a fault too. */
    boolean isFault() {
        return expected == 0
                || lost > 0
                || wrong > 0
                || (repeated > 0 && job.target() != SoakJob.Target.KAFKA_AT_LEAST_ONCE);
    }

    String line() {
        String target = job.target().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return LAYOUT.formatted(job.table(), target, expected, lost, repeated, wrong, isFault() ? "  FAULT" : "");
    }
}
