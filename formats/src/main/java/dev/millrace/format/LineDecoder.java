package dev.millrace.format;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.type.Column;
import dev.millrace.core.value.Text;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns lines into a batch of the wanted columns, one row for each line. */
final class LineDecoder {
    /** Where the lines are from. In a file an empty field is an empty collection, as in Hive. In a message it is NULL. */
    enum Source {
        MESSAGES,
        FOREIGN_FILE,
        /** Millrace wrote it, so every line is data. */
        OWN_FILE
    }

    private final Source source;
    private final Layout.Splitter splitter;
    private final List<ColumnDecoder> decoders;
    private final @Nullable Headers headers;
    private final @Nullable FieldCounts fieldCounts;

    LineDecoder(
            List<Column> columns,
            Layout layout,
            List<Integer> wanted,
            Map<Integer, String> timePatterns,
            ZoneId zone,
            Source source) {
        boolean messages = source == Source.MESSAGES;
        this.source = source;
        this.splitter = layout.splitter(columns, wanted);
        this.decoders = wanted.stream()
                .map(index ->
                        new ColumnDecoder(columns.get(index), index, layout, timePatterns.get(index), zone, !messages))
                .toList();
        byte[] delimiter = source == Source.OWN_FILE ? null : layout.fieldDelimiter();
        this.headers = delimiter == null
                ? null
                : new Headers(columns, wanted, layout, messages ? "; --skip-header leaves out a file's header" : "");
        this.fieldCounts = delimiter == null ? null : new FieldCounts(columns, layout, delimiter);
    }

    /** {@code atStart} says whether these are the first lines of their file or partition. */
    Batch decode(Lines lines, boolean atStart, Findings findings) {
        Fields fields = splitter.split(lines, findings);
        Batch rows = new Batch(
                decoders.stream()
                        .map(decoder -> decoder.decode(fields, findings))
                        .toList(),
                lines.count());
        if (headers != null && fieldCounts != null) {
            fieldCounts.explainShortRows(lines, findings);
            // A job counts its rows with extra fields, and a program that sends empty fields means them.
            if (source == Source.FOREIGN_FILE) {
                fieldCounts.noteQuotedDelimiters(lines, findings);
                fieldCounts.noteEmptyRows(lines, findings);
            }
            headers.check(lines, atStart, findings);
        }
        return rows;
    }

    /** Whether a header shows that the columns are declared in the wrong order. */
    boolean isReorderedHeader(Text line) {
        return headers != null && headers.isReordered(line);
    }
}
