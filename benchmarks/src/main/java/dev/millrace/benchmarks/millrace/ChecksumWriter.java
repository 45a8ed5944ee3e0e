package dev.millrace.benchmarks.millrace;

import static java.util.Objects.requireNonNull;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Tally;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.ObjectVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Target;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * Sums the hashes of Millrace's rows, and takes a retracted row's hash away again. Like Flink's, it saves no state: a
 * job that restarts fails the comparison.
 */
final class ChecksumWriter implements Target.Writer {
    private final Changes changes;
    private final int countColumn;
    private final Tally tally = Tally.open();
    private long[] hashes = new long[Batch.PREFERRED_SIZE];

    ChecksumWriter(Changes changes) {
        this(changes, -1);
    }

    ChecksumWriter(Changes changes, int countColumn) {
        this.changes = changes;
        this.countColumn = countColumn;
    }

    @Override
    public void write(Batch rows, Findings findings) {
        int size = rows.size();
        if (hashes.length < size) {
            hashes = new long[size];
        }
        Arrays.fill(hashes, 0, size, 0);
        int width = countColumn >= 0 ? countColumn : rows.columns().size() - (changes.hasKinds() ? 1 : 0);
        for (Vector column : rows.columns().subList(0, width)) {
            for (int row = 0; row < size; row++) {
                hashes[row] =
                        Checksum.withCell(hashes[row], column.isNull(row) ? Checksum.NULL_CELL : cell(column, row));
            }
        }
        long[] kinds = changes.hasKinds() ? Changes.kinds(rows) : null;
        long count = 0;
        long sum = 0;
        for (int row = 0; row < size; row++) {
            int sign = kinds != null && Changes.withdraws(kinds[row]) ? -1 : 1;
            long copies = countColumn < 0 ? sign : sign * cell(rows.columns().get(countColumn), row);
            count += copies;
            sum += copies * Checksum.scramble(hashes[row]);
        }
        tally.add(count, sum);
    }

    @Override
    public boolean flushIfDue() {
        return false;
    }

    @Override
    public void flush() {}

    @Override
    public byte[] snapshot(long checkpoint) {
        return new byte[0];
    }

    @Override
    public void checkpointCompleted(long checkpoint) {}

    @Override
    public void finish() {}

    @Override
    public void close() {}

    private static long cell(Vector column, int row) {
        if (column instanceof LongVector longs) {
            return longs.values()[row];
        } else if (column instanceof BytesVector texts) {
            return Checksum.textCell(texts.bytes(), texts.starts()[row], texts.ends()[row]);
        } else if (column instanceof ObjectVector decimals) {
            return ((BigDecimal) requireNonNull(decimals.values()[row]))
                    .unscaledValue()
                    .longValue();
        }
        return Double.doubleToLongBits(((DoubleVector) column).values()[row]);
    }
}
