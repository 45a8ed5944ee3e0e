package dev.millrace.connector.keyed;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ForwardingWriter;
import dev.millrace.core.connect.Target;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Writes changes by key. A key whose last change in a batch is not a delete is never absent in between. */
record UpsertTarget(KeyedTarget rows) implements Target {
    @Override
    public Writer open(Context context) throws IOException {
        KeyedWriter writer = rows.open(context);
        return new ForwardingWriter(writer) {
            @Override
            public void write(Batch changes, Findings findings) throws IOException {
                long[] kinds = Changes.kinds(changes);
                IntPredicate isDelete = row -> Changes.withdraws(kinds[row]);
                int[] deletes =
                        IntStream.range(0, changes.size()).filter(isDelete).toArray();
                Arrays.stream(deletes).forEach(findings::skip);
                writer.write(
                        new Batch(changes.columns().subList(0, changes.columns().size() - 1), changes.size()),
                        findings);
                if (deletes.length == 0) {
                    return;
                }
                Vector keys = Keys.canonical(changes.column(0));
                // A row that the store refused leaves its key as the change before it did.
                int[] applied = Arrays.stream(Keys.possible(rows.key().type(), keys))
                        .filter(row -> isDelete.test(row) || !findings.isRemoved(row))
                        .toArray();
                int[] gone = Arrays.stream(Keys.lastOfEach(keys, applied, applied.length))
                        .filter(isDelete)
                        .toArray();
                if (gone.length > 0) {
                    writer.delete(keys.gather(gone, gone.length));
                }
            }
        };
    }
}
