package dev.millrace.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.type.DataType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes values as Hive prints them. */
public final class ValueText {
    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long ZEROS = Words.repeat('0');
    private static final long MIDNIGHT = Words.get("00:00:00".getBytes(UTF_8), 0);
    private static final long MILLION = 1_000_000;

    private ValueText() {}

    /** The first values of a row, as many as there are types, for the record of a problem. */
    public static String ofRow(List<DataType> types, List<@Nullable Object> values) {
        StringJoiner row = new StringJoiner(",");
        for (int column = 0; column < types.size(); column++) {
            Object value = values.get(column);
            row.add(value == null ? "NULL" : of(types.get(column), value));
        }
        return row.toString();
    }

    /** A boxed value's text. NULL is {@code NULL}, and ARRAY, MAP and STRUCT look like JSON. */
    public static String of(DataType type, @Nullable Object boxed) {
        if (boxed == null) {
            return "NULL";
        }
        ByteBuilder out = new ByteBuilder();
        append(type, boxed, out);
        return out.toString();
    }

    public static void append(DataType type, Object boxed, ByteBuilder out) {
        if (boxed instanceof Long value) {
            appendStoredLong(type, value, out);
        } else if (boxed instanceof Double value) {
            appendStoredDouble(type, value, out);
        } else if (boxed instanceof Text text) {
            out.append(text);
        } else if (boxed instanceof BigDecimal number) {
            out.append(number.toPlainString());
        } else {
            appendNested(type, boxed, out);
        }
    }

    /** A value of any type whose storage is LONG. */
    public static void appendStoredLong(DataType type, long value, ByteBuilder out) {
        if (type instanceof DataType.Decimal decimal) {
            appendDecimal(value, decimal.scale(), out);
            return;
        }
        switch ((DataType.Simple) type) {
            case TIMESTAMP -> appendTimestamp(value, out);
            case DATE -> appendDate(value, out);
            case BOOLEAN -> out.append(value != 0 ? "true" : "false");
            default -> appendLong(value, out);
        }
    }

    /** A FLOAT or a DOUBLE. */
    public static void appendStoredDouble(DataType type, double value, ByteBuilder out) {
        if (type.equals(DataType.FLOAT)) {
            out.append(Float.toString((float) value));
        } else {
            appendDouble(value, out);
        }
    }

    public static void appendLong(long value, ByteBuilder out) {
        appendPadded(value, 1, out);
    }

    /** With zeros in front, up to {@code width} digits, which is from 1 to 24. */
    public static void appendPadded(long value, int width, ByteBuilder out) {
        if (value >= 0 && value < EIGHT_DIGITS && width <= Long.BYTES) {
            appendGroup(value, width, out);
            return;
        }
        if (value < 0) {
            out.appendAscii('-');
        }
        long high = Math.abs(value / EIGHT_DIGITS);
        int highWidth = Math.max(width - Long.BYTES, 0);
        boolean hasTop = high >= EIGHT_DIGITS || highWidth > Long.BYTES;
        boolean hasHigh = high > 0 || highWidth > 0;
        if (hasTop) {
            appendGroup(high / EIGHT_DIGITS, Math.max(highWidth - Long.BYTES, 1), out);
        }
        if (hasHigh) {
            appendGroup(high % EIGHT_DIGITS, hasTop ? Long.BYTES : highWidth, out);
        }
        appendGroup(Math.abs(value % EIGHT_DIGITS), hasHigh ? Long.BYTES : width, out);
    }

    /** With all {@code scale} digits after the point. */
    public static void appendDecimal(long unscaled, int scale, ByteBuilder out) {
        appendPadded(unscaled, scale + 1, out);
        if (scale > 0) {
            byte[] bytes = out.reserve(1);
            int point = out.length() - scale;
            for (int index = out.length(); index > point; index--) {
                bytes[index] = bytes[index - 1];
            }
            bytes[point] = '.';
            out.setLength(out.length() + 1);
        }
    }

    /** As {@link Double#toString(double)}. */
    public static void appendDouble(double value, ByteBuilder out) {
        double magnitude = Math.abs(value);
        double units = Math.rint(value * MILLION);
        if (magnitude >= 1e-3 && magnitude < 1e7 && units / MILLION == value) {
            long unscaled = (long) Math.abs(units);
            if (value < 0) {
                out.appendAscii('-');
            }
            appendGroup(unscaled / MILLION, 1, out);
            appendMillionths(unscaled % MILLION, out);
        } else {
            out.append(Double.toString(value));
        }
    }

    public static void appendDate(long day, ByteBuilder out) {
        LocalDate date = LocalDate.ofEpochDay(day);
        appendPadded(date.getYear(), 4, out);
        long monthAndDay = eightDigits(date.getMonthValue() * 10_000L + date.getDayOfMonth() * 10L) | ZEROS;
        // Of the digits 00MM0dd0, the zeros before the month and the day become dashes.
        appendWord((monthAndDay >>> Byte.SIZE) - ('0' - '-') * 0x01000001L, "-MM-dd".length(), out);
    }

    /** With a fraction only if it has one. */
    public static void appendTimestamp(long micros, ByteBuilder out) {
        appendDate(Times.dayOf(micros), out);
        out.appendAscii(' ');
        long second = Math.floorMod(micros, Times.MICROS_PER_DAY) / Times.MICROS_PER_SECOND;
        long spaced = second / 3600 * 1_000_000 + second / 60 % 60 * 1000 + second % 60;
        appendWord(eightDigits(spaced) | MIDNIGHT, Long.BYTES, out);
        long fraction = Math.floorMod(micros, Times.MICROS_PER_SECOND);
        if (fraction != 0) {
            appendMillionths(fraction, out);
        }
    }

    /** In double quotes, with JSON's escapes. */
    public static void appendQuoted(byte[] bytes, int start, int end, ByteBuilder out) {
        out.appendAscii('"');
        for (int index = start; index < end; index++) {
            byte character = bytes[index];
            int named =
                    character >= ' ' && character != '"' && character != '\\' ? -1 : "\"\\\n\r\t".indexOf(character);
            if (named >= 0) {
                out.appendAscii('\\');
                out.appendAscii("\"\\nrt".charAt(named));
            } else if (character >= 0 && character < ' ') {
                out.append("\\u00" + HexFormat.of().toHexDigits(character));
            } else {
                out.append(character);
            }
        }
        out.appendAscii('"');
    }

    private static void appendNested(DataType type, @Nullable Object boxed, ByteBuilder out) {
        if (boxed == null) {
            out.append("null");
        } else if (boxed instanceof Text text) {
            appendQuoted(text.bytes(), text.start(), text.end(), out);
        } else if (type instanceof DataType.ArrayOf array) {
            appendEach("[]", (List<?>) boxed, element -> appendNested(array.element(), element, out), out);
        } else if (type instanceof DataType.MapOf map) {
            appendEach(
                    "{}",
                    ((Map<?, ?>) boxed).entrySet(),
                    entry -> {
                        appendNested(map.key(), entry.getKey(), out);
                        out.appendAscii(':');
                        appendNested(map.value(), entry.getValue(), out);
                    },
                    out);
        } else if (type instanceof DataType.StructOf struct) {
            Iterator<?> values = ((List<?>) boxed).iterator();
            appendEach(
                    "{}",
                    struct.fields(),
                    field -> {
                        appendNested(DataType.STRING, Text.of(field.name()), out);
                        out.appendAscii(':');
                        appendNested(field.type(), values.next(), out);
                    },
                    out);
        } else if (type.equals(DataType.DATE) || type.equals(DataType.TIMESTAMP)) {
            appendNested(DataType.STRING, Text.of(of(type, boxed)), out);
        } else {
            append(type, boxed, out);
        }
    }

    private static <T> void appendEach(String brackets, Iterable<T> items, Consumer<T> appendItem, ByteBuilder out) {
        out.appendAscii(brackets.charAt(0));
        String separator = "";
        for (T item : items) {
            out.append(separator);
            appendItem.accept(item);
            separator = ",";
        }
        out.appendAscii(brackets.charAt(1));
    }

    /** Up to eight digits. */
    private static void appendGroup(long value, int width, ByteBuilder out) {
        long digits = eightDigits(value);
        int skipped = Math.min(Words.first(digits), Long.BYTES - width);
        appendWord((digits | ZEROS) >>> (Byte.SIZE * skipped), Long.BYTES - skipped, out);
    }

    /** The digits' values, a byte each. Each step halves every group, dividing by a multiplication and a shift. */
    private static long eightDigits(long value) {
        long fours = value / 10_000 | value % 10_000 << 32;
        long hundreds = (fours * 10_486) >>> 20 & 0x0000007F0000007FL;
        long pairs = hundreds | (fours - hundreds * 100) << 16;
        long tens = (pairs * 103) >>> 10 & 0x000F000F000F000FL;
        return tens | (pairs - tens * 10) << 8;
    }

    private static void appendWord(long word, int length, ByteBuilder out) {
        Words.set(out.reserve(Long.BYTES), out.length(), word);
        out.setLength(out.length() + length);
    }

    /** A point and up to six digits, without the zeros at the end but for a first one. */
    private static void appendMillionths(long millionths, ByteBuilder out) {
        long digits = eightDigits(millionths) >>> (2 * Byte.SIZE);
        int kept = Long.BYTES - Long.numberOfLeadingZeros(digits | 1) / Byte.SIZE;
        appendWord((digits | ZEROS) << Byte.SIZE | '.', 1 + kept, out);
    }
}
