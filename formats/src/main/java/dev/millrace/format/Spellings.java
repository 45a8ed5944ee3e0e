package dev.millrace.format;

import dev.millrace.core.value.DecimalReader;
import dev.millrace.core.value.FloatingReader;
import dev.millrace.core.value.IntegerReader;
import dev.millrace.core.value.TimeReader;
import dev.millrace.core.value.ValueReader;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Values as people type them and spreadsheets save them. What has one meaning is respelled for its reader, and what has
 * none, or two, is explained. Only text that the reader has refused comes here, so CAST is not affected.
 */
final class Spellings {
    /** No longer text is a number or a time that a person wrote. */
    static final int MAX_BYTES = 256;

    private static final int FULL_WIDTH_SHIFT = '！' - '!';

    /** A single comma with no point after it may be a decimal comma. */
    private static final Pattern GROUPED =
            Pattern.compile("[-+]?[1-9]\\d{0,2}(?:(?:,\\d{3}){2,}|,\\d{3}(?=\\.)|(?: \\d{3})+)(?:\\.\\d+)?");

    private static final String WEEKDAY = "(?:(?i:mon|tue|wed|thu|fri|sat|sun)\\p{Alpha}*,? )?";
    private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
    private static final String MONTH = "(?<month>\\p{Alpha}{3,9})\\.?";
    private static final String YEAR_AND_TIME = "(?<year>\\d{4})(?:,?(?<time> .*))?";
    private static final List<Pattern> NAMED_MONTHS = List.of(
            Pattern.compile(WEEKDAY + DAY + "[-/ ]" + MONTH + "(?:[-/ ]|, )" + YEAR_AND_TIME),
            Pattern.compile(WEEKDAY + MONTH + " " + DAY + ",? " + YEAR_AND_TIME));
    private static final Pattern CHINESE_TIME = Pattern.compile("(\\d{1,2})[时点](\\d{1,2})分(?:(\\d{1,2})秒)?$");

    private static final Pattern QUOTED = Pattern.compile("\".*\"");
    private static final Pattern NO_VALUE = Pattern.compile("(?i)null|none|nil|#?n/?a|-+");
    private static final Pattern YEAR_NOT_FIRST = Pattern.compile("\\d{1,2}[-/.]\\w{1,3}[-/.]\\d{2,4}(?:\\D.*)?");
    private static final Pattern COUNT = Pattern.compile("(?:\\d{5}|\\d{9,13})(?:\\.\\d+)?");
    private static final Pattern WITH_COMMA = Pattern.compile("[-+]?[\\d. ]*\\d,\\d[\\d,.]*");
    private static final Pattern WITH_UNIT = Pattern.compile(".*\\d.*[%元\\p{Sc}]|-?\\p{Sc}.*\\d.*|\\(.*\\d\\)");

    private Spellings() {}

    /** With full-width characters and every kind of space as in ASCII, and with no invisible marks or outer blanks. */
    static String inAscii(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        // NFKC would do too much: it turns 10² into 102.
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character >= '！' && character <= '～') {
                plain.append((char) (character - FULL_WIDTH_SHIFT));
            } else if (character == '−') {
                plain.append('-');
            } else if (Character.getType(character) != Character.FORMAT) {
                plain.append(Character.isSpaceChar(character) ? ' ' : character);
            }
        }
        return plain.toString().strip();
    }

    /** The same value in a spelling that the reader knows, if there is one. The text is {@link #inAscii}. */
    static String respelled(ValueReader reader, String text) {
        if (reader instanceof TimeReader) {
            return CHINESE_TIME
                    .matcher(withNumberedMonth(text))
                    .replaceFirst(time -> time.group(3) == null ? "$1:$2" : "$1:$2:$3");
        }
        return GROUPED.matcher(text).matches() ? text.replace(",", "").replace(" ", "") : text;
    }

    /** What to do about text that stays unreadable, as the end of a sentence. It is empty if there is nothing to add. */
    static String remedy(ValueReader reader, String text) {
        boolean isTime = reader instanceof TimeReader;
        boolean isNumber =
                reader instanceof IntegerReader || reader instanceof DecimalReader || reader instanceof FloatingReader;
        if (QUOTED.matcher(text).matches()) {
            return "; only OpenCSVSerde takes the quotes off a field";
        } else if (NO_VALUE.matcher(text).matches()) {
            return "; if it stands for NULL, leave it out, or declare NULL DEFINED AS '" + text + "'";
        } else if (isTime && YEAR_NOT_FIRST.matcher(text).matches()) {
            return "; the order of day, month and year is not guessed: write yyyy-MM-dd,"
                    + " or declare a STRING and convert it with a pattern";
        } else if (isTime && COUNT.matcher(text).matches()) {
            return "; the unit of a count is not guessed: declare a number, and convert it";
        } else if (isNumber && WITH_COMMA.matcher(text).matches()) {
            return "; a comma may mark thousands or a fraction: write the number as in 1234.5";
        } else if (isNumber && WITH_UNIT.matcher(text).matches()) {
            return "; write the number alone, as in -1234.5, or declare a STRING";
        }
        return "";
    }

    /** The result names its units, so no {@code timeformat} can take its day for its month. */
    private static String withNumberedMonth(String text) {
        for (Pattern spelling : NAMED_MONTHS) {
            Matcher date = spelling.matcher(text);
            if (date.matches()) {
                for (Month month : Month.values()) {
                    if (month.name().startsWith(date.group("month").toUpperCase(Locale.ROOT))) {
                        return date.replaceFirst("${year}年" + month.getValue() + "月${day}日${time}");
                    }
                }
            }
        }
        return text;
    }
}
