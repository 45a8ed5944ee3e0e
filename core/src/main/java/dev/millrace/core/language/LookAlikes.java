package dev.millrace.core.language;

/** The characters that web pages, word processors and Chinese keyboards put in place of SQL's own. */
public final class LookAlikes {
    private static final String PUNCTUATION = "!%&()*+,-./:;<=>[]^|~";
    private static final int FULL_WIDTH_OFFSET = '！' - '!';
    private static final char NEXT_LINE = 0x85;

    private LookAlikes() {}

    /** Whether it is a space of any width, a line end or {@linkplain #isInvisible invisible}. */
    public static boolean isBlank(int character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || character == NEXT_LINE
                || isInvisible(character);
    }

    /** Whether it is a byte-order mark, a zero-width space or joiner, a soft hyphen, a mark of direction or the like. */
    public static boolean isInvisible(int character) {
        return Character.getType(character) == Character.FORMAT;
    }

    public static boolean isLineEnd(int character) {
        int type = Character.getType(character);
        return character == '\n'
                || character == '\r'
                || type == Character.LINE_SEPARATOR
                || type == Character.PARAGRAPH_SEPARATOR;
    }

    /** The plain form of full-width punctuation. Any other character is returned as it is. */
    public static char punctuation(char character) {
        int plain = character - FULL_WIDTH_OFFSET;
        return plain > 0 && PUNCTUATION.indexOf(plain) >= 0 ? (char) plain : character;
    }

    /** The plain form of a curly or full-width quote. Any other character is returned as it is. */
    public static char quote(char character) {
        return switch (character) {
            case '‘', '’', '′', '＇' -> '\'';
            case '“', '”', '″', '＂' -> '"';
            default -> character;
        };
    }

    /** The text with a plain space for each blank but CR and LF, so that no character moves. */
    public static String withPlainBlanks(String text) {
        char[] characters = text.toCharArray();
        for (int index = 0; index < characters.length; index++) {
            char character = characters[index];
            if (character != '\n' && character != '\r' && isBlank(character)) {
                characters[index] = ' ';
            }
        }
        return new String(characters);
    }

    /** The text with plain quotes and punctuation, inside its strings too. No character moves. */
    public static String withPlainPunctuation(String text) {
        char[] characters = text.toCharArray();
        for (int index = 0; index < characters.length; index++) {
            characters[index] = quote(punctuation(characters[index]));
        }
        return new String(characters);
    }
}
