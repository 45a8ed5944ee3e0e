package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Findings;
import dev.millrace.format.Lines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what it can by the plain path, and puts Flink's reading of the other messages in their places. */
record TextDecoder(SchemaDecoder flink, @Nullable PlainReader plain) implements RowDecoder {
    @Override
    public Batch decode(BytesVector messages, Findings findings) {
        // Findings are by row, and a message's row is not known until those before it are read.
        Findings empty = new Findings();
        Lines lines = new Lines(messages.bytes(), messages.starts(), messages.ends(), messages.size()).trimmed(empty);
        BitSet doubtful = new BitSet();
        Batch sure = null;
        if (plain == null) {
            doubtful.set(0, lines.count());
        } else {
            sure = plain.read(lines, doubtful);
            if (doubtful.isEmpty()) {
                return sure;
            }
        }
        IntStream.Builder messageOfRow = IntStream.builder();
        int rowCount = 0;
        for (int message = 0; message < lines.count(); message++) {
            int rows = 1;
            if (empty.isRemoved(message)) {
                flink.addNone(rowCount, findings);
            } else if (doubtful.get(message)) {
                byte[] text = Arrays.copyOfRange(lines.bytes(), lines.starts()[message], lines.ends()[message]);
                rows = flink.add(text, rowCount, findings);
                if (findings.isRemoved(rowCount) && new String(text, UTF_8).isBlank()) {
                    findings.skip(rowCount);
                }
            }
            for (int row = 0; row < rows; row++) {
                messageOfRow.add(message);
            }
            rowCount += rows;
        }
        int[] origins = messageOfRow.build().toArray();
        if (rowCount != lines.count()) {
            findings.traceTo(origins);
        }
        return sure == null ? flink.take() : merge(sure, flink.take(), origins, doubtful);
    }

    private static Batch merge(Batch sure, Batch others, int[] origins, BitSet doubtful) {
        int[] order = new int[origins.length];
        int nextOther = sure.size();
        for (int row = 0; row < order.length; row++) {
            order[row] = doubtful.get(origins[row]) ? nextOther++ : origins[row];
        }
        List<Vector> columns = new ArrayList<>();
        for (int column = 0; column < sure.columns().size(); column++) {
            Vector both = Vector.create(sure.column(column).storage(), nextOther);
            both.appendRows(sure.column(column), RowNumbers.range(0, sure.size()), sure.size());
            both.appendRows(others.column(column), RowNumbers.range(0, others.size()), others.size());
            columns.add(both.gather(order, order.length));
        }
        return new Batch(columns, order.length);
    }
}
