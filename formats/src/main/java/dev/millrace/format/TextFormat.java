package dev.millrace.format;

import dev.millrace.core.connect.Decoder;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.DatePattern;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How one stream's or table's rows are written as text. Making one checks the declaration. */
public final class TextFormat implements Serializable {
    private final List<Column> columns;
    private final Layout layout;
    private final Layout foreignLayout;
    private final String charset;
    private final boolean table;

    private TextFormat(List<Column> columns, Layout layout, Layout foreignLayout, Charset charset, boolean table) {
        this.columns = List.copyOf(columns);
        this.layout = layout;
        this.foreignLayout = foreignLayout;
        this.charset = charset.name();
        this.table = table;
    }

    /** With no ROW FORMAT, one column takes the whole message and more are split on commas. */
    public static TextFormat forStream(List<Column> columns, RowFormat format, Map<String, String> properties) {
        Declaration declaration = new Declaration(columns, format, properties);
        Layout layout = declaration.layout(columns.size() == 1 ? Delimiters.NONE : ",");
        return new TextFormat(columns, layout, layout, declaration.charset(), false);
    }

    /**
     * With no ROW FORMAT, fields end in {@code \001}. Millrace then escapes with a backslash so that any string
     * survives, and reads other programs' files without escapes, as Hive does.
     */
    public static TextFormat forTable(List<Column> columns, RowFormat format, Map<String, String> properties) {
        Declaration declaration = new Declaration(columns, format, properties);
        Charset charset = declaration.charset();
        if (!Encoding.keepsAscii(charset)) {
            throw new MillraceException(
                    "a table's files cannot be in " + charset.name() + ", which does not keep ASCII as it is",
                    "Convert the files to UTF-8 and leave out serialization.encoding.");
        }
        Layout declared = declaration.layout("\001");
        Layout written = declaration.isDefault() ? ((Delimiters) declared).escapedBy('\\') : declared;
        return new TextFormat(columns, written, declared, charset, true);
    }

    /**
     * Writes rows that are handed to a program one by one, in UTF-8. With no ROW FORMAT, fields end in {@code \001}. No
     * reader trims such a row, so it may be empty or hold line ends.
     */
    public static Encoder.Factory handedOver(List<Column> columns, RowFormat format, Map<String, String> properties) {
        List<Column> written = List.copyOf(columns);
        Layout layout = new Declaration(columns, format, properties).layout("\001");
        return () -> {
            Layout.RowWriter writer = layout.writer(written, false);
            return (rows, row, out, findings) -> {
                int start = out.length();
                try {
                    writer.write(rows, row, out);
                    return true;
                } catch (Misfit misfit) {
                    return misfit.refuse(row, out, start, findings);
                }
            };
        };
    }

    /** The keys that a format reads from TBLPROPERTIES and SERDEPROPERTIES. */
    public static Set<String> knownProperties() {
        return Declaration.KEYS;
    }

    /**
     * A decoder of messages into the given columns, in the given order.
     *
     * @param timePatterns the Java date pattern of each TIMESTAMP column that has one, by index among all the columns
     */
    public Decoder.Factory decoder(List<Integer> wanted, Map<Integer, String> timePatterns, ZoneId zone) {
        List<Integer> indexes = List.copyOf(wanted);
        Map<Integer, String> patterns = Map.copyOf(timePatterns);
        // A wrong pattern must fail the statement, not the running job.
        patterns.values().forEach(pattern -> new DatePattern(pattern, zone));
        return () -> isBinaryMessage()
                ? new BinaryMessages(indexes.size())
                : new MessageDecoder(
                        encoding(),
                        new LineDecoder(columns, layout, indexes, patterns, zone, LineDecoder.Source.MESSAGES));
    }

    public Encoder encoder() {
        return isBinaryMessage() ? new BinaryMessages(1) : new TextEncoder(columns, layout, encoding(), table);
    }

    /** A reader of a table's file into the given columns, in the given order. */
    public TextFileReader fileReader(List<Integer> wanted, ZoneId zone, TextFileReader.Origin origin) {
        boolean foreign = origin == TextFileReader.Origin.FOREIGN;
        Layout used = foreign ? foreignLayout : layout;
        LineDecoder.Source source = foreign ? LineDecoder.Source.FOREIGN_FILE : LineDecoder.Source.OWN_FILE;
        return new TextFileReader(
                used, encoding(), new LineDecoder(columns, used, wanted, Map.of(), zone, source), origin);
    }

    private Encoding encoding() {
        return new Encoding(Charset.forName(charset));
    }

    private boolean isBinaryMessage() {
        return layout instanceof Delimiters delimiters
                && delimiters.separator(0).length == 0
                && columns.get(0).type().equals(DataType.BINARY);
    }
}
