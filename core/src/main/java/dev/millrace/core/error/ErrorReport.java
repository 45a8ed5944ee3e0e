package dev.millrace.core.error;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lays out a failure for a person: place and cause, the source line with the place underlined, then the remedy.
 *
 * <pre>
 * orders.sql:14:8: there is no column leter
 *   14 | SELECT leter FROM s
 *      |        ^^^^^
 *   Did you mean letter?
 * </pre>
 */
public final class ErrorReport {
    private static final int CHARACTERS_BEFORE = 60;
    private static final int CHARACTERS_SHOWN = 120;
    private static final String CUT = "...";
    private static final Pattern WORD = Pattern.compile("[^\\s'\"`.]{3,}");

    private ErrorReport() {}

    /** The report, with secrets masked and no line end after its last line. */
    public static String render(MillraceException failure) {
        String cause = cause(failure);
        String remedy = remedy(failure)
                .map(text -> "\n" + text.indent(2).stripTrailing())
                .orElse("");
        return failure.span().map(span -> placed(span, cause, remedy)).orElse(cause + remedy);
    }

    /** The report's cause alone. */
    public static String cause(MillraceException failure) {
        return masked(requireNonNull(failure.getMessage()), failure);
    }

    /** The report's remedy alone. */
    public static Optional<String> remedy(MillraceException failure) {
        return failure.remedy().map(text -> masked(text, failure));
    }

    private static String masked(String words, MillraceException failure) {
        return without(failure.span().map(ErrorReport::secretAt).orElse(""), Secrets.maskText(words));
    }

    private static String placed(Span span, String cause, String remedy) {
        String text = span.script().text();
        int start = Math.min(span.start(), text.length());
        int end = Math.max(start, Math.min(span.end(), text.length()));
        int lineStart = Math.max(text.lastIndexOf('\n', start - 1), text.lastIndexOf('\r', start - 1)) + 1;
        int lineEnd = start;
        while (lineEnd < text.length() && text.charAt(lineEnd) != '\n' && text.charAt(lineEnd) != '\r') {
            lineEnd++;
        }
        String line = Long.toString(text.substring(0, lineStart).lines().count() + 1);
        int column = text.codePointCount(lineStart, start) + 1;

        boolean fits = lineEnd - lineStart <= CHARACTERS_SHOWN;
        int from = fits ? lineStart : wholeCharacter(text, Math.max(lineStart, start - CHARACTERS_BEFORE));
        int to = wholeCharacter(text, Math.min(lineEnd, from + CHARACTERS_SHOWN));
        BitSet secret = Secrets.locate(text);
        String lead = from > lineStart ? CUT : "";
        int caretsFrom = secret.get(start) ? Math.max(from, secret.previousClearBit(start) + 1) : start;
        int indent = lead.length() + DisplayWidth.of(shown(text, from, caretsFrom, secret));
        int carets = Math.max(1, DisplayWidth.of(shown(text, caretsFrom, Math.min(end, to), secret)));

        return span.script().name() + ":" + line + ":" + column + ": " + cause
                + "\n  " + line + " | " + lead + shown(text, from, to, secret) + (to < lineEnd ? CUT : "")
                + "\n  " + " ".repeat(line.length()) + " | " + " ".repeat(indent) + "^".repeat(carets)
                + remedy;
    }

    private static int wholeCharacter(String text, int index) {
        return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
    }

    private static String shown(String text, int from, int to, BitSet secret) {
        StringBuilder shown = new StringBuilder();
        for (int i = from; i < to; i++) {
            char character = text.charAt(i);
            if (secret.get(i)) {
                shown.append(i == from || !secret.get(i - 1) ? Secrets.MASK : "");
            } else if (character == '\t') {
                shown.append("    ");
            } else {
                shown.append(Character.isISOControl(character) ? ' ' : character);
            }
        }
        return shown.toString();
    }

    /** The text at the place, if but for its quotes that is part of a secret. */
    private static String secretAt(Span span) {
        String text = span.script().text();
        int start = Math.min(span.start(), text.length());
        int end = Math.max(start, Math.min(span.end(), text.length()));
        int hidden = Secrets.locate(text).get(start, end).cardinality();
        return hidden > 0 && hidden >= end - start - 2 ? text.substring(start, end) : "";
    }

    /** A message may quote the text at its place, whole or cut short. */
    private static String without(String secret, String message) {
        return WORD.matcher(message).replaceAll(word -> {
            String bare = word.group().replaceAll("[,;:…]+$", "");
            return !bare.isEmpty() && secret.contains(bare) ? Secrets.MASK : Matcher.quoteReplacement(word.group());
        });
    }
}
