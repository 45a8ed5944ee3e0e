package dev.millrace.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a table made of another program's file: the rows as {@link Decoded} shows them, and each problem's line and reason. */
record FileRows(List<String> rows, List<String> problems) {
    static FileRows of(List<Column> columns, RowFormat format, int headerLines, String text) throws IOException {
        return of(columns, format, headerLines, text.getBytes(UTF_8));
    }

    static FileRows of(List<Column> columns, RowFormat format, int headerLines, byte[] file) throws IOException {
        FileRows read = new FileRows(new ArrayList<>(), new ArrayList<>());
        TextFormat.forTable(columns, format, Map.of())
                .fileReader(Decoded.all(columns), ZoneOffset.UTC, TextFileReader.Origin.FOREIGN)
                .read(new ByteArrayInputStream(file), Long.MAX_VALUE, headerLines, (batch, findings, lineOf) -> {
                    new Decoded(columns.stream().map(Column::type).toList(), batch, findings)
                            .rows().stream()
                                    .filter(row -> !row.equals("removed"))
                                    .forEach(read.rows::add);
                    findings.byRow()
                            .forEach(
                                    (row, found) -> read.problems.add(lineOf.applyAsLong(row) + ": " + found.reason()));
                });
        return read;
    }
}
