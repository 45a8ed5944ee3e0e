package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.connect.Findings;
import dev.millrace.format.Lines;
import java.util.Arrays;
import java.util.BitSet;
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
        PlainReader.Rows sure = plain == null ? null : plain.read(lines, doubtful);
        if (sure != null && doubtful.isEmpty() && sure.batch().size() == lines.count()) {
            return sure.batch();
        }
        IntStream.Builder messageOfRow = IntStream.builder();
        IntStream.Builder order = IntStream.builder();
        int nextOther = sure == null ? 0 : sure.batch().size();
        int rowCount = 0;
        for (int message = 0; message < lines.count(); message++) {
            int first;
            int rows;
            if (sure != null && !doubtful.get(message)) {
                first = sure.first(message);
                rows = sure.first(message + 1) - first;
            } else {
                first = nextOther;
                rows = empty.isRemoved(message)
                        ? flink.addNone(rowCount, findings)
                        : addOther(lines, message, rowCount, findings);
                nextOther += rows;
            }
            for (int row = 0; row < rows; row++) {
                messageOfRow.add(message);
                order.add(first + row);
            }
            rowCount += rows;
        }
        if (rowCount != lines.count()) {
            findings.traceTo(messageOfRow.build().toArray());
        }
        if (sure == null) {
            return flink.take();
        }
        return doubtful.isEmpty()
                ? sure.batch()
                : Splice.of(sure.batch(), flink.take(), order.build().toArray());
    }

    private int addOther(Lines lines, int message, int row, Findings findings) {
        byte[] text = Arrays.copyOfRange(lines.bytes(), lines.starts()[message], lines.ends()[message]);
        int rows = flink.add(text, row, findings);
        if (findings.isRemoved(row) && new String(text, UTF_8).isBlank()) {
            findings.skip(row);
        }
        return rows;
    }
}
