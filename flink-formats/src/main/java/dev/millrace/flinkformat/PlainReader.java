package dev.millrace.flinkformat;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.format.Lines;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The plain path for reading. It finds the fields of all messages, then converts each wanted column in a loop of its own.
 * It takes a message only if Flink reads it the same way; any other is <em>doubtful</em>, and its values mean nothing.
 */
final class PlainReader {
    /** Finds the fields of one message. */
    interface Splitter {
        /** False if the message, which is not empty, is doubtful. */
        boolean split(byte[] bytes, int start, int end, int row);
    }

    private final List<PlainColumn> wanted;
    private final List<PlainColumn> distinct;
    private final Splitter splitter;

    /** {@code splitter} gets each declared column's reader, or null if it is not wanted. */
    private PlainReader(
            RowType columns,
            List<Integer> positions,
            char timeSeparator,
            Function<@Nullable PlainColumn[], Splitter> splitter) {
        @Nullable PlainColumn[] declared = new PlainColumn[columns.getFieldCount()];
        positions.forEach(column -> declared[column] = new PlainColumn(columns.getTypeAt(column), timeSeparator));
        this.wanted = positions.stream()
                .map(column -> requireNonNull(declared[column]))
                .toList();
        this.distinct = wanted.stream().distinct().toList();
        this.splitter = splitter.apply(declared);
    }

    /** Null if these options or types leave every message to Flink. */
    static @Nullable PlainReader ofCsv(Configuration options, RowType columns, List<Integer> wanted) {
        CsvMarks marks = CsvMarks.of(options);
        return marks != null && takes(columns, wanted)
                ? new PlainReader(columns, wanted, ' ', declared -> new PlainCsvSplitter(marks, declared))
                : null;
    }

    static @Nullable PlainReader ofJson(Configuration options, RowType columns, List<Integer> wanted) {
        boolean needsAll = options.get(JsonFormatOptions.FAIL_ON_MISSING_FIELD);
        return options.get(JsonFormatOptions.DECODE_JSON_PARSER_ENABLED) && takes(columns, wanted)
                ? new PlainReader(
                        columns,
                        wanted,
                        PlainJsonWriter.timeSeparator(options),
                        declared -> new PlainJsonSplitter(columns.getFieldNames(), declared, needsAll))
                : null;
    }

    Batch read(Lines lines, BitSet doubtful) {
        distinct.forEach(column -> column.begin(lines.count()));
        byte[] bytes = lines.bytes();
        int[] starts = lines.starts();
        int[] ends = lines.ends();
        for (int row = 0; row < lines.count(); row++) {
            if (starts[row] == ends[row] || !splitter.split(bytes, starts[row], ends[row], row)) {
                doubtful.set(row);
            }
        }
        return new Batch(
                wanted.stream().map(column -> column.convert(bytes, doubtful)).toList(), lines.count());
    }

    private static boolean takes(RowType columns, List<Integer> wanted) {
        return wanted.stream().map(columns::getTypeAt).allMatch(PlainColumn::takes);
    }
}
