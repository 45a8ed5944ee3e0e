package dev.millrace.core.connect;

import dev.millrace.core.batch.Batch;
import java.util.BitSet;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is wrong with which rows of one batch. A row keeps one finding: the one that decided its fate. */
public final class Findings {
    /** One row's problem. */
    public record Finding(ProblemKind kind, String reason) {}

    private final NavigableMap<Integer, Finding> findings = new TreeMap<>();
    private final BitSet removed = new BitSet();
    private long rowsWithExtraFields;
    private int @Nullable [] messageOfRow;

    /** Says which message each row came from, where messages do not give one row each. */
    public void traceTo(int[] messages) {
        messageOfRow = messages;
    }

    public int messageOf(int row) {
        return messageOfRow == null ? row : messageOfRow[row];
    }

    /** The row is no row, such as an empty message. It is left out and not recorded. */
    public void skip(int row) {
        findings.remove(row);
        removed.set(row);
    }

    /** The row goes on. An earlier finding for it stands. */
    public void note(int row, ProblemKind kind, String reason) {
        if (!removed.get(row)) {
            findings.putIfAbsent(row, new Finding(kind, reason));
        }
    }

    /** The row goes on, and this finding replaces an earlier one. */
    public void overrule(int row, ProblemKind kind, String reason) {
        if (!removed.get(row)) {
            findings.put(row, new Finding(kind, reason));
        }
    }

    /** The row goes no further. */
    public void setAside(int row, ProblemKind kind, String reason) {
        overrule(row, kind, reason);
        removed.set(row);
    }

    public void countExtraFields() {
        rowsWithExtraFields++;
    }

    public boolean isRemoved(int row) {
        return removed.get(row);
    }

    /** The rows that go on. */
    public Batch kept(Batch rows) {
        if (removed.isEmpty()) {
            return rows;
        }
        int[] kept =
                IntStream.range(0, rows.size()).filter(row -> !removed.get(row)).toArray();
        return rows.gather(kept, kept.length);
    }

    public int removedCount() {
        return removed.cardinality();
    }

    public NavigableMap<Integer, Finding> byRow() {
        return Collections.unmodifiableNavigableMap(findings);
    }

    public long rowsWithExtraFields() {
        return rowsWithExtraFields;
    }
}
