package dev.millrace.flinkformat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.value.Text;

/** Decodes messages, or their keys, in one of Flink's formats. Used by one thread. */
public interface RowDecoder extends Decoder {
    /**
     * Gives at least one row for each message, in order. A NULL message is a tombstone.
     *
     * @param findings has none yet
     */
    Batch decode(BytesVector messages, Findings findings);

    @Override
    default Batch decode(Messages messages, Findings findings) {
        return decode(
                new BytesVector(messages.bytes(), messages.starts(), messages.ends(), null, messages.count()),
                findings);
    }

    @Override
    default String show(Messages messages, int message) {
        return new Text(messages.bytes(), messages.starts()[message], messages.ends()[message])
                .toString()
                .stripTrailing();
    }

    /** Makes a decoder where the job runs. */
    interface Factory extends Decoder.Factory {
        @Override
        RowDecoder create();
    }
}
