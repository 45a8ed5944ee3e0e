package dev.millrace.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Blanks;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.ValueReader;
import dev.millrace.core.value.ValueText;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Single values of the types that are not nested, as every layout reads and writes them. Used by one thread. */
final class Scalars {
    static final String WRONG_ENCODING = "the bytes are not text in the declared encoding, which is UTF-8 by default; "
            + "set serialization.encoding to the right one, such as GBK";

    private static final int MAX_SHOWN_BYTES = 60;

    private final ZoneId zone;
    private final Map<DataType, ValueReader> readers = new HashMap<>();

    Scalars(ZoneId zone) {
        this.zone = zone;
    }

    static boolean isNested(DataType type) {
        return !(type instanceof DataType.Simple || type instanceof DataType.Decimal);
    }

    /** Blank text is NULL, but for a string. BINARY is Base64, and other text stands for itself, as in Hive. */
    @Nullable
    Object read(DataType type, byte[] bytes, int start, int end) throws Misfit {
        if (type.equals(DataType.STRING)) {
            if (!Utf8.isValid(bytes, start, end)) {
                throw new Misfit(WRONG_ENCODING);
            }
            return new Text(bytes, start, end);
        } else if (type.equals(DataType.BINARY)) {
            return readBinary(Arrays.copyOfRange(bytes, start, end));
        } else if (type.equals(DataType.VOID)) {
            return null;
        }
        ValueReader reader = readers.computeIfAbsent(type, absent -> ValueReader.of(absent, zone));
        return read(reader, bytes, start, end) ? reader.boxed() : null;
    }

    /** False if the text is blank. */
    static boolean read(ValueReader reader, byte[] bytes, int start, int end) throws Misfit {
        return Blanks.skipLeading(bytes, start, end) < end
                && (reader.read(bytes, start, end) || readAsTyped(reader, bytes, start, end));
    }

    private static boolean readAsTyped(ValueReader reader, byte[] bytes, int start, int end) throws Misfit {
        if (end - start > Spellings.MAX_BYTES || !Utf8.isValid(bytes, start, end)) {
            throw unreadable(bytes, start, end);
        }
        String text = Spellings.inAscii(new String(bytes, start, end - start, UTF_8));
        if (!text.isEmpty() && !reader.read(Text.of(Spellings.respelled(reader, text)))) {
            throw new Misfit(unreadable(bytes, start, end).reason() + Spellings.remedy(reader, text));
        }
        return !text.isEmpty();
    }

    static Misfit unreadable(byte[] bytes, int start, int end) {
        if (!Utf8.isValid(bytes, start, end)) {
            return new Misfit(WRONG_ENCODING);
        }
        String shown = new String(bytes, start, Math.min(end - start, MAX_SHOWN_BYTES), UTF_8);
        return new Misfit("cannot read '" + shown + (end - start > MAX_SHOWN_BYTES ? "...'" : "'"));
    }

    /** Writes a value that is not NULL, without boxing it. */
    static void write(DataType type, Vector vector, int row, ByteBuilder out) throws Misfit {
        if (vector instanceof LongVector longs) {
            writeLong(type, longs.values()[row], out);
        } else if (vector instanceof DoubleVector doubles) {
            ValueText.appendStoredDouble(type, doubles.values()[row], out);
        } else if (vector instanceof BytesVector strings) {
            writeBytes(type, strings.bytes(), strings.starts()[row], strings.ends()[row], out);
        } else {
            write(type, requireNonNull(vector.boxed(row)), out);
        }
    }

    static void write(DataType type, Object boxed, ByteBuilder out) throws Misfit {
        if (boxed instanceof Long value) {
            writeLong(type, value, out);
        } else if (boxed instanceof Text text) {
            writeBytes(type, text.bytes(), text.start(), text.end(), out);
        } else {
            ValueText.append(type, boxed, out);
        }
    }

    private static void writeLong(DataType type, long value, ByteBuilder out) throws Misfit {
        if ((type.equals(DataType.DATE) && !Times.hasFourDigitYear(value))
                || (type.equals(DataType.TIMESTAMP) && !Times.hasFourDigitYear(Times.dayOf(value)))) {
            throw new Misfit("the year is not between 0000 and 9999");
        }
        ValueText.appendStoredLong(type, value, out);
    }

    private static void writeBytes(DataType type, byte[] bytes, int start, int end, ByteBuilder out) throws Misfit {
        if (type.equals(DataType.BINARY)) {
            out.append(Base64.getEncoder().encode(Arrays.copyOfRange(bytes, start, end)));
        } else if (Utf8.isValid(bytes, start, end)) {
            out.append(bytes, start, end);
        } else {
            throw new Misfit("the string is not valid UTF-8; keep such bytes in a BINARY column");
        }
    }

    private static Text readBinary(byte[] text) throws Misfit {
        try {
            return Text.of(Base64.getDecoder().decode(text));
        } catch (IllegalArgumentException notBase64) {
            if (!Utf8.isValid(text, 0, text.length)) {
                throw new Misfit("the bytes are neither Base64 nor text in the serialization.encoding");
            }
            return Text.of(text);
        }
    }
}
