package dev.millrace.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.type.Column;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Words;
import java.util.List;
import java.util.Map;

/** Looks into rows of delimited text or CSV that have too few fields, too many, or only empty ones, for the cause. */
final class FieldCounts {
    private static final String USUAL_DELIMITERS = ",;\t|\001，；";
    private static final int MAX_EXAMINED_BYTES = 64 << 10;
    /** Ends a file that some programs of Windows have written. */
    private static final String END_OF_FILE = "\032";

    private final List<Column> columns;
    private final Layout layout;
    private final byte[] delimiter;

    FieldCounts(List<Column> columns, Layout layout, byte[] delimiter) {
        this.columns = columns;
        this.layout = layout;
        this.delimiter = delimiter;
    }

    /** A short row of nothing but blanks is no row. Another may have a different delimiter. */
    void explainShortRows(Lines lines, Findings findings) {
        for (Map.Entry<Integer, Findings.Finding> entry :
                List.copyOf(findings.byRow().entrySet())) {
            int row = entry.getKey();
            Text line = lines.get(row);
            if (entry.getValue().kind() != ProblemKind.SHORT || line.length() > MAX_EXAMINED_BYTES) {
                continue;
            }
            String text = line.toString();
            if (text.equals(END_OF_FILE) || Spellings.inAscii(text).isEmpty()) {
                findings.skip(row);
            } else {
                findings.overrule(row, ProblemKind.SHORT, entry.getValue().reason() + otherDelimiter(text));
            }
        }
    }

    /** Notes the rows of delimited text that have too many fields only because quotes mean nothing there. */
    void noteQuotedDelimiters(Lines lines, Findings findings) {
        if (findings.rowsWithExtraFields() == 0 || !(layout instanceof Delimiters plain) || delimiter.length != 1) {
            return;
        }
        Layout quoted = new CsvLayout(delimiter[0], (byte) '"', Layout.NO_ESCAPE, plain);
        for (int row = 0; row < lines.count(); row++) {
            int end = lines.ends()[row];
            if (Words.indexOf(lines.bytes(), lines.starts()[row], end, (byte) '"') < end
                    && fits(quoted, lines.get(row))
                    && !fits(plain, lines.get(row))) {
                findings.overrule(
                        row,
                        ProblemKind.UNPARSABLE,
                        "a quoted field holds the delimiter, and DELIMITED text has no quoting;"
                                + " declare ROW FORMAT SERDE 'OpenCSVSerde'");
            }
        }
    }

    /** Spreadsheets save an empty row as delimiters alone, and so do databases a row of NULLs. */
    void noteEmptyRows(Lines lines, Findings findings) {
        for (int row = 0; row < lines.count() && delimiter.length == 1; row++) {
            if (Lines.isAll(lines.bytes(), lines.starts()[row], lines.ends()[row], delimiter[0])) {
                findings.note(
                        row,
                        ProblemKind.SHORT,
                        "the line has only delimiters, so it may be a spreadsheet's empty row or a row of NULLs");
            }
        }
    }

    private String otherDelimiter(String line) {
        for (int index = 0; index < USUAL_DELIMITERS.length(); index++) {
            char other = USUAL_DELIMITERS.charAt(index);
            if (new String(delimiter, UTF_8).indexOf(other) < 0
                    && line.chars().filter(character -> character == other).count() + 1 >= columns.size()) {
                String spelled = other == '\t' ? "\\t" : other == '\001' ? "\\001" : String.valueOf(other);
                return "; if '" + spelled + "' separates them, declare it "
                        + (layout instanceof CsvLayout ? "as separatorChar" : "in FIELDS TERMINATED BY");
            }
        }
        return "";
    }

    private boolean fits(Layout tried, Text line) {
        Findings findings = new Findings();
        tried.splitter(columns, List.of()).split(Lines.of(line), findings);
        return findings.byRow().isEmpty() && findings.rowsWithExtraFields() == 0;
    }
}
