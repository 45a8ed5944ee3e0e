package dev.millrace.connector.files.format;

import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.batch.Batch;
import dev.millrace.format.TextFileReader.Origin;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/** How a table's rows, without their partition columns, are written and read. */
public interface FileFormat extends RowLogging {
    /** A reader of the given columns, in the given order. */
    Reader reader(List<Integer> columns, ZoneId zone);

    /** Used by one thread, for one file after another. */
    interface Reader {
        /** {@code name} is the file's path as the user knows it. A log's origin is {@code UNFINISHED}. */
        void read(FileStore.Input file, String name, Origin origin, Consumer<Batch> consumer) throws IOException;
    }
}
