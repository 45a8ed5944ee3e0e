package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.language.LookAlikes;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells of a character that is part of no token, in either dialect. */
final class StrayCharacters {
    static final String QUOTE_REMEDY = "Write a quote inside a string with a backslash before it.";

    private StrayCharacters() {}

    static MillraceException unclosedComment(Span opening) {
        return new MillraceException(opening, "this comment is never closed", "End it with */.");
    }

    static MillraceException explain(String character, Span span) {
        if (character.equals("'") || character.equals("\"")) {
            return new MillraceException(
                    span, "this string is never closed", "End it with " + character + ". " + QUOTE_REMEDY);
        }
        if (character.equals("`")) {
            return new MillraceException(span, "this back-quoted name is empty or never closed", null);
        }
        int codePoint = character.codePointAt(0);
        String name = Objects.requireNonNullElse(Character.getName(codePoint), "unassigned")
                .toLowerCase(Locale.ROOT);
        boolean unprintable = Character.isISOControl(codePoint)
                || LookAlikes.isBlank(codePoint)
                || Character.getType(codePoint) == Character.SURROGATE;
        String shown = unprintable ? String.format("U+%04X", codePoint) : character;
        return new MillraceException(span, "unexpected character " + shown + " (" + name + ")", remedy(character));
    }

    private static @Nullable String remedy(String character) {
        char first = character.charAt(0);
        if (LookAlikes.quote(first) != first) {
            return "It is not clear where this string begins and ends. Put it between plain quotes: "
                    + LookAlikes.quote(first) + ".";
        }
        return switch (first) {
            case 0, 0xFFFD -> "The script was probably saved in another encoding. Save it as UTF-8.";
            case '#' -> "A comment begins with --.";
            case '–', '—', '−' -> "Type the plain - in its place, or -- to begin a comment.";
            case '。' -> typePlain(".");
            case '、' -> typePlain(",");
            case '【' -> typePlain("[");
            case '】' -> typePlain("]");
            default -> compatibleForm(character);
        };
    }

    private static @Nullable String compatibleForm(String character) {
        String plain = Normalizer.normalize(character, Normalizer.Form.NFKC);
        return plain.equals(character) ? null : typePlain(plain);
    }

    private static String typePlain(String plain) {
        return "Type the plain " + plain + " in its place.";
    }
}
