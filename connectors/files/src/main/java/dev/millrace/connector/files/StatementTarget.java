package dev.millrace.connector.files;

import dev.millrace.core.connect.FlushPolicy;
import dev.millrace.core.connect.Target;
import java.io.IOException;
import java.util.List;

/**
 * Writes the rows of one INSERT, as one file in each partition that gets some.
 *
 * @param replaces whether they take the place of those partitions' rows
 * @param emptied the partitions that are replaced even if they get no rows
 */
record StatementTarget(FileTable table, boolean replaces, List<String> emptied) implements Target {
    @Override
    public Writer open(Context context) throws IOException {
        if (context.parallelism() != 1 || !context.restored().isEmpty()) {
            throw new IllegalArgumentException("an insertion has one writer and is never resumed");
        }
        Publisher publisher = new StatementPublisher(table, context, replaces, emptied);
        return new FilesWriter(
                table, rows -> rows, context, publisher, FlushPolicy.NEVER, Long.MAX_VALUE, Long.MAX_VALUE);
    }
}
