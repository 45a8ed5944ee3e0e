package dev.millrace.flinkformat;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.StructVector;
import dev.millrace.format.Lines;
import java.util.BitSet;
import java.util.List;

/** Reads messages that are each one JSON object, and so one row. */
record PlainJsonReader(JsonObjects messages, List<Integer> wanted) implements PlainReader {
    @Override
    public Rows read(Lines lines, BitSet doubtful) {
        return new Rows(columns(messages.readMessages(lines, doubtful), wanted), null);
    }

    static Batch columns(StructVector rows, List<Integer> wanted) {
        return new Batch(
                wanted.stream()
                        .map(column -> requireNonNull(rows.field(column)))
                        .toList(),
                rows.size());
    }
}
