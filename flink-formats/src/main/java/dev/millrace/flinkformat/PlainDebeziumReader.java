package dev.millrace.flinkformat;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.StructVector;
import dev.millrace.format.Lines;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.json.debezium.DebeziumJsonFormatOptions;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;

/** Reads Debezium's envelopes that have the rows which their operation needs. */
final class PlainDebeziumReader implements PlainReader {
    private final JsonObjects messages;
    private final boolean hasPayload;
    private final List<Integer> wanted;

    PlainDebeziumReader(Configuration options, RowType columns, List<Integer> wanted) {
        RowType envelope = RowType.of(
                new LogicalType[] {columns, columns, VarCharType.STRING_TYPE}, new String[] {"before", "after", "op"});
        hasPayload = options.get(DebeziumJsonFormatOptions.SCHEMA_INCLUDE);
        messages = new JsonObjects(
                hasPayload ? RowType.of(new LogicalType[] {envelope}, new String[] {"payload"}) : envelope,
                JsonColumn.Reading.ofChanges(options));
        this.wanted = wanted;
    }

    @Override
    public Rows read(Lines lines, BitSet doubtful) {
        StructVector roots = messages.readMessages(lines, doubtful);
        StructVector envelopes = hasPayload ? (StructVector) requireNonNull(roots.field(0)) : roots;
        StructVector before = (StructVector) requireNonNull(envelopes.field(0));
        StructVector after = (StructVector) requireNonNull(envelopes.field(1));
        BytesVector operations = (BytesVector) requireNonNull(envelopes.field(2));
        int count = lines.count();
        ChangeList changes = new ChangeList(count, 2 * count);
        for (int message = 0; message < count; message++) {
            int start = operations.starts()[message];
            int operation = operations.ends()[message] == start + 1 ? operations.bytes()[start] : 0;
            if ((operation == 'c' || operation == 'r') && !after.isNull(message)) {
                changes.add(Changes.INSERT, count + message);
            } else if (operation == 'u' && !before.isNull(message) && !after.isNull(message)) {
                changes.addUpdate(message, count + message, null);
            } else if (operation == 'd' && !before.isNull(message)) {
                changes.add(Changes.DELETE, message);
            } else {
                doubtful.set(message);
            }
            changes.endMessage(message);
        }
        Batch old = PlainJsonReader.columns(before, wanted);
        return changes.of(old, PlainJsonReader.columns(after, wanted));
    }
}
