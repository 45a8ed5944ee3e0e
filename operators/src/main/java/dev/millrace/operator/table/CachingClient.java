package dev.millrace.operator.table;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Remembers a table's answers for a while. When it is full, the least recently used go. */
final class CachingClient implements Lookup.Client {
    private static final class Answer {
        private final long askedAtMillis;
        private final List<List<@Nullable Object>> rows = new ArrayList<>(1);
        private long usedAtMillis;

        Answer(long askedAtMillis) {
            this.askedAtMillis = askedAtMillis;
            usedAtMillis = askedAtMillis;
        }

        int weight() {
            return Math.max(1, rows.size());
        }
    }

    private final Lookup.Client table;
    private final LookupTable.Cache limits;
    private final List<DataType> types;
    private final JobClock clock;
    private final Map<List<@Nullable Object>, Answer> answers = new LinkedHashMap<>(16, 0.75f, true);
    private long weight;

    CachingClient(Lookup.Client table, LookupTable.Cache limits, List<DataType> types, JobClock clock) {
        this.table = table;
        this.limits = limits;
        this.types = types;
        this.clock = clock;
    }

    @Override
    public Lookup.Found find(Batch keys) throws IOException {
        long now = clock.epochMillis();
        @Nullable Answer[] known = recall(keys, now);
        int[] unknown = IntStream.range(0, known.length)
                .filter(key -> known[key] == null)
                .toArray();
        if (unknown.length > 0) {
            Lookup.Found found = table.find(keys.gather(unknown, unknown.length));
            for (int i = 0; i < unknown.length; i++) {
                Answer answer = new Answer(now);
                for (int row = found.rowOfKey()[i]; row != Lookup.Found.MISSING; row = found.after(row)) {
                    answer.rows.add(copy(found.rows().row(row)));
                }
                known[unknown[i]] = answer;
                if (limits.keepsMisses() || !answer.rows.isEmpty()) {
                    remember(copy(keys.row(unknown[i])), answer);
                }
            }
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        IntStream.Builder keyOfRow = IntStream.builder();
        for (int key = 0; key < known.length; key++) {
            for (List<@Nullable Object> row : requireNonNull(known[key]).rows) {
                rows.add(row);
                keyOfRow.add(key);
            }
        }
        return Lookup.Found.of(Batch.ofRows(types, rows), keyOfRow.build().toArray(), known.length);
    }

    @Override
    public void close() throws IOException {
        table.close();
    }

    private synchronized @Nullable Answer[] recall(Batch keys, long now) {
        @Nullable Answer[] known = new Answer[keys.size()];
        for (int key = 0; key < known.length; key++) {
            Answer answer = answers.get(keys.row(key));
            if (answer != null && isFresh(answer, now)) {
                answer.usedAtMillis = now;
                known[key] = answer;
            }
        }
        return known;
    }

    private synchronized void remember(List<@Nullable Object> key, Answer answer) {
        Answer replaced = answers.put(key, answer);
        weight += answer.weight() - (replaced == null ? 0 : replaced.weight());
        for (Iterator<Answer> oldest = answers.values().iterator(); oldest.hasNext(); oldest.remove()) {
            Answer next = oldest.next();
            if (weight <= limits.rows() && isFresh(next, answer.askedAtMillis)) {
                break;
            }
            weight -= next.weight();
        }
    }

    private boolean isFresh(Answer answer, long now) {
        return now - answer.askedAtMillis < limits.timeToLive().toMillis()
                && now - answer.usedAtMillis < limits.timeToIdle().toMillis();
    }

    /** A text would otherwise keep its whole batch in memory. */
    private static List<@Nullable Object> copy(List<@Nullable Object> row) {
        row.replaceAll(value -> value instanceof Text text ? Text.of(text.toByteArray()) : value);
        return row;
    }
}
