package dev.millrace.operator.pattern;

import static dev.millrace.operator.pattern.PartialMatches.BARRED;
import static dev.millrace.operator.pattern.PartialMatches.FIELDS;
import static dev.millrace.operator.pattern.PartialMatches.LAST_ROW;
import static dev.millrace.operator.pattern.PartialMatches.REPEATS;
import static dev.millrace.operator.pattern.PartialMatches.STARTED;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.pattern.PatternMatch.Link;
import dev.millrace.operator.sequence.Backlog;
import dev.millrace.operator.sequence.Sequencer;
import dev.millrace.operator.state.RowCodec;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Moves each key's partial matches from step to step. A match never branches, so there is at most one for each row that
 * could start it. A row that fits nothing that a step looks for costs that step's matches nothing.
 */
final class PatternMatcher implements Sequencer<KeyMatches> {
    private static final int MAX_TRIED_BYTES = 1 << 20;

    private final PatternMatch pattern;
    private final Step[] steps;

    /** Records that were taken from their queue to be tried. */
    private final ByteBuilder tried = new ByteBuilder();

    private final int[] triedStarts = new int[EventTest.MAX_MATCHES + 1];
    private final ByteBuilder record = new ByteBuilder();
    private final CompleteMatches complete;

    PatternMatcher(PatternMatch pattern, Consumer<Batch> results, EvaluationContext context) {
        this.pattern = pattern;
        steps = IntStream.range(0, pattern.events().size())
                .filter(position -> !pattern.events().get(position).link().forbids())
                .mapToObj(position -> new Step(pattern, position, context))
                .toArray(Step[]::new);
        complete = new CompleteMatches(pattern.yielded(), steps[steps.length - 1], results);
    }

    @Override
    public KeyMatches create(Backlog.Disk disk) {
        return new KeyMatches(steps.length, disk);
    }

    @Override
    public void begin(Batch rows) {
        for (Step step : steps) {
            step.begin(rows);
        }
    }

    @Override
    public void accept(KeyMatches matches, int row, long time) {
        matches.rowsSeen++;
        // From the last step back, so that no match takes a row twice.
        for (int step = steps.length - 1; step >= 0; step--) {
            PartialMatches waiting = matches.ifAnyAt(step);
            if (waiting != null && steps[step].isConcernedBy(row)) {
                for (long left = waiting.beginRound(); left > 0; ) {
                    int count = takeSome(waiting.records, left);
                    steps[step].test(row, tried.bytes(), triedStarts, count);
                    for (int match = 0; match < count; match++) {
                        move(matches, step, match, row, time);
                    }
                    left -= count;
                }
            }
        }
        if (steps[0].own.mayPass(row)) {
            Words.set(record.reserve(FIELDS), STARTED, time);
            record.setLength(FIELDS);
            take(matches, 0, 1, row, time);
        }
    }

    @Override
    public long deadline(KeyMatches matches) {
        if (pattern.withinMillis() == PatternMatch.FOR_EVER) {
            return NEVER;
        }
        long earliest = Long.MAX_VALUE;
        for (int step = 0; step < steps.length; step++) {
            PartialMatches waiting = matches.ifAnyAt(step);
            earliest = waiting == null ? earliest : Math.min(earliest, waiting.earliestStart());
        }
        return earliest + pattern.withinMillis();
    }

    @Override
    public void expire(KeyMatches matches, long deadline) {
        if (deadline == NEVER) {
            return;
        }
        for (int step = 0; step < steps.length; step++) {
            PartialMatches waiting = matches.ifAnyAt(step);
            if (waiting != null && waiting.earliestStart() + pattern.withinMillis() <= deadline) {
                expire(steps[step], waiting, deadline);
            }
        }
    }

    @Override
    public boolean isEmpty(KeyMatches matches) {
        return matches.count() == 0;
    }

    @Override
    public void flush() {
        complete.flush();
    }

    @Override
    public long memoryBytes(KeyMatches matches) {
        return matches.memoryBytes();
    }

    @Override
    public long rows(KeyMatches matches) {
        return matches.count();
    }

    @Override
    public void write(KeyMatches matches, DataOutputView out) throws IOException {
        matches.write(out);
    }

    @Override
    public KeyMatches read(DataInputView in, Backlog.Disk disk) throws IOException {
        return KeyMatches.read(steps.length, in, disk);
    }

    private int takeSome(Backlog records, long most) {
        tried.clear();
        int count = 0;
        while (count < Math.min(most, EventTest.MAX_MATCHES) && tried.length() < MAX_TRIED_BYTES) {
            triedStarts[count++] = tried.length();
            tried.append(records.bytes(), records.start(), records.end());
            records.remove();
        }
        triedStarts[count] = tried.length();
        tried.reserve(RowCodec.SLACK);
        return count;
    }

    /** Shows a row to one of the tried matches, which goes on, repeats its event, stays or ends. */
    private void move(KeyMatches matches, int position, int match, int row, long time) {
        Step step = steps[position];
        byte[] bytes = tried.bytes();
        int start = triedStarts[match];
        int end = triedStarts[match + 1];
        int repeats = Words.getInt(bytes, start + REPEATS);
        long lastRow = Words.get(bytes, start + LAST_ROW);
        boolean enough = repeats >= step.event.times();
        if (enough && lastRow != BARRED) {
            boolean isNext = lastRow == matches.rowsSeen - 1;
            boolean barred = isForbidden(step, match, row, isNext);
            EventTest next = step.next;
            if (next != null) {
                if (!barred && (isNext || next.link != Link.NEXT) && next.passed(row, match)) {
                    record.append(bytes, start, end);
                    take(matches, position + 1, 1, row, time);
                    return;
                }
                barred |= next.link == Link.NEXT;
            } else if (!barred && !step.waitsForTime) {
                complete.add(bytes, start, end, time);
                barred = true;
            }
            if (barred && !step.event.orMore()) {
                return;
            }
            Words.set(bytes, start + LAST_ROW, barred ? BARRED : lastRow);
        }
        if ((!enough || step.event.orMore()) && step.own.passed(row, match)) {
            int earlierEnd = start + FIELDS;
            for (int field = 0; field < step.earlierFields; field++) {
                earlierEnd = RowCodec.skip(bytes, earlierEnd);
            }
            record.append(bytes, start, earlierEnd);
            take(matches, position, enough ? repeats : repeats + 1, row, time);
        } else {
            matches.at(position).add(bytes, start, end);
        }
    }

    private static boolean isForbidden(Step step, int match, int row, boolean isNext) {
        for (EventTest test : step.forbidden) {
            if ((isNext || test.link == Link.NOT_FOLLOWED_BY) && test.passed(row, match)) {
                return true;
            }
        }
        return false;
    }

    /** Has the match in {@link #record}, which ends with the fields of earlier events, take a row for a step's event. */
    private void take(KeyMatches matches, int position, int repeats, int row, long time) {
        Step step = steps[position];
        step.remember(row, record);
        boolean completes = step.completes() && repeats >= step.event.times();
        Words.set(record.bytes(), LAST_ROW, completes ? BARRED : matches.rowsSeen);
        Words.setInt(record.bytes(), REPEATS, repeats);
        if (completes) {
            complete.add(record.bytes(), 0, record.length(), time);
        }
        if (!completes || step.event.orMore()) {
            matches.at(position).add(record.bytes(), 0, record.length());
        }
        record.clear();
    }

    private void expire(Step step, PartialMatches waiting, long deadline) {
        Backlog records = waiting.records;
        boolean inOrder = waiting.isInOrder();
        for (long left = inOrder ? records.size() : waiting.beginRound(); left > 0; left--) {
            byte[] bytes = records.bytes();
            int start = records.start();
            if (Words.get(bytes, start + STARTED) + pattern.withinMillis() > deadline) {
                if (inOrder) {
                    waiting.noteFirst();
                    return;
                }
                waiting.add(bytes, start, records.end());
            } else if (step.next == null
                    && Words.get(bytes, start + LAST_ROW) != BARRED
                    && Words.getInt(bytes, start + REPEATS) >= step.event.times()) {
                complete.add(bytes, start, records.end(), deadline);
            }
            records.remove();
        }
    }
}
