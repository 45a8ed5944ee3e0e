package dev.millrace.connector.files.format;

import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.format.Encoder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Optional;

/** How a table's rows, without their partition columns, are logged and published. */
public interface RowLogging extends Serializable {
    /** The end of a published file's name, without the dot. */
    String extension();

    /** The bytes with which every log begins. */
    byte[] logHeader();

    LogEncoder logEncoder();

    /** How a log is made into a file, unless it only needs renaming. */
    Optional<Conversion> conversion();

    /** Used by one thread. */
    interface LogEncoder {
        /**
         * Appends the rows that {@code numbers} names from {@code start} up to {@code end}, or sets them aside. It may
         * stop early once {@code out} holds {@code fullBytes}, and returns how far it came.
         */
        int append(Batch rows, int[] numbers, int start, int end, ByteBuilder out, long fullBytes, Findings findings);

        /** For an encoder that ends each row with its line end. */
        static LogEncoder ofLines(Encoder encoder) {
            return (rows, numbers, start, end, out, fullBytes, findings) -> {
                int next = start;
                while (next < end && out.length() < fullBytes) {
                    encoder.encode(rows, numbers[next++], out, findings);
                }
                return next;
            };
        }
    }

    /** Keeps the order of the rows. */
    interface Conversion {
        void convert(FileStore.Input log, OutputStream file) throws IOException;
    }
}
