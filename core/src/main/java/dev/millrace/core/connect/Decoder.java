package dev.millrace.core.connect;

import dev.millrace.core.batch.Batch;
import java.io.Serializable;

/** Turns messages into the columns that a job uses. Used by one thread. */
public interface Decoder {
    /**
     * Gives one row for each message, in order, unless it calls {@link Findings#traceTo}. It never throws because of what
     * a message holds. The values of a row that is skipped or set aside mean nothing.
     */
    Batch decode(Messages messages, Findings findings);

    /** A message as a person would read it, for the record of a problem. */
    String show(Messages messages, int message);

    /** Where a person would look for a message, for the same record. */
    default String place(Messages messages, int message) {
        return messages.place(messages.positions()[message]);
    }

    /** Makes a decoder where the job runs. */
    interface Factory extends Serializable {
        Decoder create();
    }
}
