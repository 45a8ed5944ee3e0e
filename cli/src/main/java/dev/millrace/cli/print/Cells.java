package dev.millrace.cli.print;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.ValueText;
import java.util.Base64;
import java.util.HexFormat;

/** The text of single values in a batch. */
public final class Cells {
    private Cells() {}

    /** Spells out control characters, and those that reorder text or break a line. */
    public static String harmless(String text) {
        int plain = 0;
        while (plain < text.length() && !steersTerminal(text.charAt(plain))) {
            plain++;
        }
        if (plain == text.length()) {
            return text;
        }
        StringBuilder shown = new StringBuilder(text.length()).append(text, 0, plain);
        for (int i = plain; i < text.length(); i++) {
            char character = text.charAt(i);
            switch (character) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> {
                    if (steersTerminal(character)) {
                        shown.append("\\u").append(HexFormat.of().toHexDigits(character));
                    } else {
                        shown.append(character);
                    }
                }
            }
        }
        return shown.toString();
    }

    /** Appends a value that is not NULL. BINARY is in Base64. */
    static void append(DataType type, Vector vector, int row, ByteBuilder out) {
        if (vector instanceof LongVector longs) {
            ValueText.appendStoredLong(type, longs.values()[row], out);
        } else if (vector instanceof DoubleVector doubles) {
            ValueText.appendStoredDouble(type, doubles.values()[row], out);
        } else if (vector instanceof BytesVector strings) {
            if (type.equals(DataType.BINARY)) {
                out.append(Base64.getEncoder().encode(strings.get(row).toByteArray()));
            } else {
                out.append(strings.bytes(), strings.starts()[row], strings.ends()[row]);
            }
        } else {
            ValueText.append(type, requireNonNull(vector.boxed(row)), out);
        }
    }

    static boolean isNumber(DataType type) {
        return type instanceof DataType.Decimal
                || (type instanceof DataType.Simple simple
                        && switch (simple) {
                            case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE -> true;
                            case BOOLEAN, STRING, BINARY, DATE, TIMESTAMP, VOID -> false;
                        });
    }

    private static boolean steersTerminal(char character) {
        return Character.isISOControl(character)
                || (character >= 0x2028 && character <= 0x202E)
                || (character >= 0x2066 && character <= 0x2069);
    }
}
