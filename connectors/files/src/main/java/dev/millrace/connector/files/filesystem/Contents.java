package dev.millrace.connector.files.filesystem;

import dev.millrace.connector.files.format.RowLogging;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.connector.files.store.Location;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.connect.Decoder;
import dev.millrace.format.Lines;
import dev.millrace.format.TextFileReader.Origin;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What a table's {@code format} makes of the columns that are in its files. */
sealed interface Contents extends Serializable permits TextContents, ColumnarContents {
    Changes changes();

    /** Whether Flink closes files of this format at every checkpoint. */
    boolean rollsAtCheckpoints();

    /** One class of each library that tasks need. */
    List<String> libraries(Location location);

    /** Takes the columns, then kinds unless it only appends. */
    RowLogging logging();

    /** Reads the given columns of a file. Closing the result leaves the file open. */
    OpenFile open(FileStore.Input file, String name, Origin origin, List<Integer> wanted) throws IOException;

    /** Gives those columns of a {@link Piece}'s messages, then kinds unless it only appends. */
    Decoder.Factory decoder(List<Integer> wanted);

    /** Used by one thread. */
    interface OpenFile extends Closeable {
        /** At least one row, or nothing at the end. */
        Optional<Piece> next() throws IOException;
    }

    /**
     * Consecutive rows of a file, which become messages.
     *
     * @param text the bytes of each, which are empty if it was never text
     * @param columns what has been decoded already, which begins the messages' details
     * @param numbers the line that each begins on, or its number in the file, from 1
     */
    record Piece(Lines text, Batch columns, long[] numbers) {
        /** Those whose number is at least {@code first}. */
        Piece from(long first) {
            int found = Arrays.binarySearch(numbers, 0, text.count(), first);
            int start = found < 0 ? -found - 1 : found;
            int end = text.count();
            return start == 0
                    ? this
                    : new Piece(
                            new Lines(
                                    text.bytes(),
                                    Arrays.copyOfRange(text.starts(), start, end),
                                    Arrays.copyOfRange(text.ends(), start, end),
                                    end - start),
                            columns.gather(RowNumbers.range(start, end), end - start),
                            Arrays.copyOfRange(numbers, start, end));
        }
    }
}
