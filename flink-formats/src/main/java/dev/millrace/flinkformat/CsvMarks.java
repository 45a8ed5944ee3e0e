package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.csv.CsvFormatOptions;
import org.jspecify.annotations.Nullable;

/**
 * The characters that have a meaning in a table's CSV.
 *
 * @param quote or {@link #NONE}
 * @param escape or {@link #NONE}
 */
record CsvMarks(int delimiter, int quote, int escape, byte @Nullable [] nullLiteral, boolean allowsComments) {
    static final int NONE = -1;

    /** Null unless each is a different ASCII character that is part of no number and no line end. */
    static @Nullable CsvMarks of(Configuration options) {
        String spelt = options.get(CsvFormatOptions.FIELD_DELIMITER);
        int delimiter = spelt.length() == 1 ? spelt.charAt(0) : unescaped(spelt);
        int quote = options.get(CsvFormatOptions.DISABLE_QUOTE_CHARACTER)
                ? NONE
                : options.get(CsvFormatOptions.QUOTE_CHARACTER).charAt(0);
        int escape = options.getOptional(CsvFormatOptions.ESCAPE_CHARACTER)
                .map(text -> (int) text.charAt(0))
                .orElse(NONE);
        boolean usual = isUsual(delimiter)
                && (quote == NONE || (isUsual(quote) && quote != delimiter))
                && (escape == NONE || (isUsual(escape) && escape != delimiter && escape != quote));
        byte[] nullLiteral = options.getOptional(CsvFormatOptions.NULL_LITERAL)
                .map(text -> text.getBytes(UTF_8))
                .orElse(null);
        return usual
                ? new CsvMarks(delimiter, quote, escape, nullLiteral, options.get(CsvFormatOptions.ALLOW_COMMENTS))
                : null;
    }

    boolean isNull(byte[] bytes, int start, int end) {
        return nullLiteral != null
                && end - start == nullLiteral.length
                && Arrays.equals(bytes, start, end, nullLiteral, 0, nullLiteral.length);
    }

    /** Flink has already checked that it is one of Java's escapes. */
    private static int unescaped(String escape) {
        return escape.equals("\\t")
                ? '\t'
                : escape.matches("\\\\u\\p{XDigit}{4}") ? Integer.parseInt(escape.substring(2), 16) : NONE;
    }

    private static boolean isUsual(int mark) {
        return mark > 0 && mark < Byte.MAX_VALUE && !Character.isLetterOrDigit(mark) && "\r\n+-.".indexOf(mark) < 0;
    }
}
