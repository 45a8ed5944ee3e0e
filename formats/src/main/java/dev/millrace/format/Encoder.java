package dev.millrace.format;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.value.ByteBuilder;
import java.io.Serializable;

/** Writes rows as text. Used by one thread. */
public interface Encoder {
    /**
     * Appends one row: a whole message, or a table's line with its line end. A row that would not read back as it is
     * leaves {@code out} unchanged and is set aside as {@code unwritable}. The exceptions are what Hive's
     * delimited text cannot tell apart: a collection of one NULL or one empty string, and an empty one in a message.
     *
     * @return whether the row was written
     */
    boolean encode(Batch rows, int row, ByteBuilder out, Findings findings);

    /** Makes an encoder where the job runs. */
    interface Factory extends Serializable {
        Encoder create();
    }
}
