package dev.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.flinkformat.RowDecoder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a table's rows of its messages' values, keys and other parts. */
final class RecordDecoder implements Decoder {
    /**
     * Where a column comes from: its position among the decoded values, the decoded keys or the messages' details, and
     * -1 for the others. One that has both a value and a key takes the key's only in a tombstone.
     */
    record Origin(int value, int key, int detail) implements Serializable {}

    /**
     * What to decode.
     *
     * @param parts the columns of the messages' details
     * @param upsert whether a message replaces or deletes its key's row, so that kinds follow the columns
     */
    record Plan(
            RowDecoder.Factory values,
            RowDecoder.@Nullable Factory keys,
            List<RecordPart> parts,
            List<Origin> origins,
            boolean upsert)
            implements Decoder.Factory {
        @Override
        public Decoder create() {
            return new RecordDecoder(this);
        }
    }

    private final Plan plan;
    private final RowDecoder valueDecoder;
    private final @Nullable RowDecoder keyDecoder;

    private RecordDecoder(Plan plan) {
        RowDecoder.Factory keys = plan.keys();
        this.plan = plan;
        this.valueDecoder = plan.values().create();
        this.keyDecoder = keys == null ? null : keys.create();
    }

    @Override
    public Batch decode(Messages messages, Findings findings) {
        boolean[] tombstones = tombstones(messages);
        // To the value's format a tombstone is nothing, which must not stand as an upsert's finding.
        Findings valueFindings = plan.upsert() ? new Findings() : findings;
        Batch values = valueDecoder.decode(
                new BytesVector(messages.bytes(), messages.starts(), messages.ends(), tombstones, messages.count()),
                valueFindings);
        int[] messageOfRow = RowNumbers.range(0, values.size());
        Batch details = messages.details();
        if (values.size() != messages.count()) {
            messageOfRow = IntStream.range(0, values.size())
                    .map(valueFindings::messageOf)
                    .toArray();
            findings.traceTo(messageOfRow);
            details = details == null ? null : details.gather(messageOfRow, values.size());
        }
        boolean[] deletes = new boolean[plan.upsert() ? values.size() : 0];
        for (int row = 0; row < deletes.length; row++) {
            deletes[row] = tombstones != null && tombstones[messageOfRow[row]];
            if (!deletes[row] && valueFindings.isRemoved(row)) {
                remove(row, valueFindings.byRow().get(row), "", findings);
            }
        }
        Batch keys = keyDecoder == null ? null : keys(keyDecoder, requireNonNull(details), findings);

        List<Vector> columns = new ArrayList<>();
        for (Origin origin : plan.origins()) {
            if (origin.detail() >= 0) {
                columns.add(requireNonNull(details).column(origin.detail()));
            } else if (origin.value() < 0) {
                columns.add(requireNonNull(keys).column(origin.key()));
            } else if (origin.key() < 0 || tombstones == null) {
                columns.add(values.column(origin.value()));
            } else {
                columns.add(choose(deletes, requireNonNull(keys).column(origin.key()), values.column(origin.value())));
            }
        }
        if (plan.upsert()) {
            long[] kinds = new long[deletes.length];
            Arrays.setAll(kinds, row -> deletes[row] ? Changes.DELETE : Changes.UPDATE_AFTER);
            columns.add(new LongVector(kinds, null, kinds.length));
        }
        return new Batch(columns, values.size());
    }

    @Override
    public String show(Messages messages, int message) {
        String value = valueDecoder.show(messages, message);
        Object key = keyDecoder == null
                ? null
                : part(requireNonNull(messages.details()), RecordPart.KEY).boxed(message);
        return key == null ? value : key + " => " + value;
    }

    /** Null if there is none, or it does not matter. */
    private boolean @Nullable [] tombstones(Messages messages) {
        boolean[] tombstones = null;
        if (plan.parts().contains(RecordPart.TOMBSTONE)) {
            long[] flags = ((LongVector) part(requireNonNull(messages.details()), RecordPart.TOMBSTONE)).values();
            for (int message = 0; message < messages.count(); message++) {
                if (flags[message] != 0) {
                    tombstones = tombstones == null ? new boolean[messages.count()] : tombstones;
                    tombstones[message] = true;
                }
            }
        }
        return tombstones;
    }

    /** One key for each row. A row whose key cannot be read goes no further. */
    private Batch keys(RowDecoder decoder, Batch details, Findings findings) {
        BytesVector bytes = (BytesVector) part(details, RecordPart.KEY);
        Findings keyFindings = new Findings();
        Batch keys = decoder.decode(bytes, keyFindings);
        if (keys.size() == bytes.size() && keyFindings.removedCount() == 0) {
            return keys;
        }
        int[] keyOfRow = new int[bytes.size()];
        for (int key = 0; key < keys.size(); key++) {
            int row = keyFindings.messageOf(key);
            keyOfRow[row] = key;
            if (key > 0 && keyFindings.messageOf(key - 1) == row) {
                findings.setAside(row, ProblemKind.UNPARSABLE, "the key holds several rows");
            } else if (keyFindings.isRemoved(key) && bytes.get(row).length() == 0) {
                findings.setAside(row, ProblemKind.SHORT, "the message has no key");
            } else if (keyFindings.isRemoved(key) && !findings.isRemoved(row)) {
                remove(row, keyFindings.byRow().get(key), "in the key: ", findings);
            }
        }
        return keys.gather(keyOfRow, keyOfRow.length);
    }

    private Vector part(Batch details, RecordPart part) {
        return details.column(plan.parts().indexOf(part));
    }

    private static void remove(int row, Findings.@Nullable Finding finding, String place, Findings findings) {
        if (finding == null) {
            findings.skip(row);
        } else {
            findings.setAside(row, finding.kind(), place + finding.reason());
        }
    }

    private static Vector choose(boolean[] takesFirst, Vector first, Vector second) {
        int size = takesFirst.length;
        Vector both = Vector.create(first.storage(), 2 * size);
        both.appendRows(first, RowNumbers.range(0, size), size);
        both.appendRows(second, RowNumbers.range(0, size), size);
        return both.gather(
                IntStream.range(0, size)
                        .map(row -> takesFirst[row] ? row : size + row)
                        .toArray(),
                size);
    }
}
