package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.connect.Findings;
import java.nio.charset.Charset;
import java.util.Collections;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.raw.RawFormatOptions;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/**
 * Reads each message as one value. Every byte counts, so nothing is trimmed or skipped.
 *
 * @param unchanged whether the value is the message's bytes as they are
 * @param width how many times the column is wanted
 */
record RawDecoder(SchemaDecoder flink, boolean unchanged, int width) implements RowDecoder {
    static boolean keepsBytes(LogicalType type, Configuration options) {
        return type.is(LogicalTypeFamily.BINARY_STRING)
                || (type.is(LogicalTypeFamily.CHARACTER_STRING)
                        && Charset.forName(options.get(RawFormatOptions.CHARSET))
                                .equals(UTF_8));
    }

    @Override
    public Batch decode(BytesVector messages, Findings findings) {
        if (unchanged) {
            return new Batch(Collections.nCopies(width, messages), messages.size());
        }
        for (int row = 0; row < messages.size(); row++) {
            flink.add(messages.isNull(row) ? null : messages.get(row).toByteArray(), row, findings);
        }
        return flink.take();
    }
}
