package dev.millrace.format;

import dev.millrace.core.value.ByteBuilder;

/** Names by their letters and digits alone, so that {@code "Order ID"}, {@code orderId} and {@code order_id} are one. */
final class LooseNames {
    /** Each byte in lower case, or zero for ASCII's blanks and punctuation. */
    private static final byte[] LETTERS = new byte[256];

    static {
        for (int code = 0; code < LETTERS.length; code++) {
            if (code >= 0x80) {
                LETTERS[code] = (byte) code;
            } else if (Character.isLetterOrDigit(code)) {
                LETTERS[code] = (byte) Character.toLowerCase(code);
            }
        }
    }

    private LooseNames() {}

    static String of(String name) {
        ByteBuilder text = new ByteBuilder(name.length());
        text.append(Spellings.inAscii(name));
        int kept = 0;
        for (int index = 0; index < text.length(); index++) {
            byte letter = LETTERS[text.bytes()[index] & 0xFF];
            if (letter != 0) {
                text.bytes()[kept++] = letter;
            }
        }
        text.setLength(kept);
        return text.toString();
    }

    /** Whether the text's letters and digits begin with these. Most text fails at its first byte. */
    static boolean begins(byte[] bytes, int start, int end, byte[] letters) {
        int matched = 0;
        for (int index = start; index < end && matched < letters.length; index++) {
            byte letter = LETTERS[bytes[index] & 0xFF];
            if (letter != 0 && letter != letters[matched++]) {
                return false;
            }
        }
        return matched == letters.length;
    }
}
