package dev.millrace.connector.jdbc.cdc.binlog;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonFormatter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** Prints a JSON value of the binlog exactly as a query would, so that a change withdraws the text that the snapshot gave. */
final class JsonText implements JsonFormatter {
    /** Within so many places of the point, MySQL writes a double without an exponent. */
    private static final int PLAIN_PLACES = 15;

    private static final int BASE64_LINE = 76;

    private final StringBuilder text = new StringBuilder();

    private JsonText() {}

    static String of(byte[] binary) {
        if (binary.length == 0) {
            return "null";
        }
        try {
            JsonText printer = new JsonText();
            JsonBinary.parse(binary, printer);
            return printer.text.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void beginObject(int size) {
        text.append('{');
    }

    @Override
    public void endObject() {
        text.append('}');
    }

    @Override
    public void beginArray(int size) {
        text.append('[');
    }

    @Override
    public void endArray() {
        text.append(']');
    }

    @Override
    public void nextEntry() {
        text.append(", ");
    }

    @Override
    public void name(String name) {
        value(name);
        text.append(": ");
    }

    @Override
    public void value(String string) {
        text.append('"');
        for (int index = 0; index < string.length(); index++) {
            char character = string.charAt(index);
            int named = "\"\\\b\f\n\r\t".indexOf(character);
            if (named >= 0) {
                text.append('\\').append("\"\\bfnrt".charAt(named));
            } else if (character < ' ') {
                text.append("\\u").append(HexFormat.of().toHexDigits(character));
            } else {
                text.append(character);
            }
        }
        text.append('"');
    }

    @Override
    public void value(int number) {
        text.append(number);
    }

    @Override
    public void value(long number) {
        text.append(number);
    }

    @Override
    public void value(BigInteger number) {
        text.append(number);
    }

    @Override
    public void value(BigDecimal number) {
        text.append(number.toPlainString());
    }

    @Override
    public void value(double number) {
        if (number == 0) {
            text.append(number);
            return;
        }
        BigDecimal shortest = shortest(number);
        int wholePlaces = shortest.precision() - shortest.scale();
        if (wholePlaces > -PLAIN_PLACES && (wholePlaces <= PLAIN_PLACES || shortest.scale() > 0)) {
            text.append(shortest.setScale(Math.max(shortest.scale(), 1)).toPlainString());
        } else {
            text.append(shortest.scaleByPowerOfTen(1 - wholePlaces).toPlainString())
                    .append('e')
                    .append(wholePlaces - 1);
        }
    }

    /** Java 17's own digits are not always the fewest, and Jackson's are never fewer than two. */
    private static BigDecimal shortest(double number) {
        BigDecimal digits = new BigDecimal(NumberOutput.toString(number, true)).stripTrailingZeros();
        BigDecimal oneDigit = digits.round(new java.math.MathContext(1));
        return oneDigit.doubleValue() == number ? oneDigit : digits;
    }

    @Override
    public void value(boolean truth) {
        text.append(truth);
    }

    @Override
    public void valueNull() {
        text.append("null");
    }

    @Override
    public void valueYear(int year) {
        text.append(year);
    }

    @Override
    public void valueDate(int year, int month, int day) {
        value(date(year, month, day));
    }

    @Override
    public void valueDatetime(int year, int month, int day, int hour, int minute, int second, int micros) {
        value(date(year, month, day) + " " + time(hour, minute, second, micros));
    }

    @Override
    public void valueTime(int hour, int minute, int second, int micros) {
        valueTime(false, hour, minute, second, micros);
    }

    @Override
    public void valueTime(boolean negative, int hour, int minute, int second, int micros) {
        value((negative ? "-" : "") + time(hour, minute, second, micros));
    }

    @Override
    public void valueTimestamp(long epochSeconds, int micros) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(epochSeconds, 0, ZoneOffset.UTC);
        value(time.toLocalDate() + " " + time(time.getHour(), time.getMinute(), time.getSecond(), micros));
    }

    @Override
    public void valueOpaque(ColumnType type, byte[] bytes) {
        value("base64:type" + type.getCode() + ":"
                + Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'}).encodeToString(bytes));
    }

    private static String date(int year, int month, int day) {
        return String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
    }

    private static String time(int hour, int minute, int second, int micros) {
        return String.format(Locale.ROOT, "%02d:%02d:%02d.%06d", hour, minute, second, micros);
    }
}
