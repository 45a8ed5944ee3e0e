package dev.millrace.core.error;

import dev.millrace.core.language.LookAlikes;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Knows which properties and settings hold secrets, and hides their values from people and logs. It does not parse, so
 * it also works on text that is not valid SQL. In doubt it hides too much.
 */
public final class Secrets {
    public static final String MASK = "******";

    private static final Pattern SECRET_KEY = Pattern.compile(
            "passw|pwd|passphrase|secret|token|credential|jaas|user\\.info|keystore\\.key|(?:private|access|api|account)[._-]?key",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern ENVIRONMENT_REFERENCE = Pattern.compile("\\$\\{env:\\w+}");
    private static final Pattern WORD = Pattern.compile("[\\w.-]++");
    private static final Pattern URL_PASSWORD = Pattern.compile("://[^\\s/:@'\"]*+:([^\\s/'\"]+)@");

    private static final String BLANKS = "(?:\\s|--\\V*+|//\\V*+|/\\*.*?\\*/)*+";
    private static final Pattern AFTER_KEY = Pattern.compile(
            "`?+(\\\\*+['\"])?+" + BLANKS + "([=:]++|->)?+\\s*+(?:" + BLANKS + "(\\\\*+['\"]))?", Pattern.DOTALL);
    private static final Pattern AFTER_VALUE = Pattern.compile(BLANKS + "(?:[,);]|\\z)", Pattern.DOTALL);
    private static final Pattern SET_BEFORE = Pattern.compile("(?i)\\bset\\s+(?:\\w+:)?\\z");
    private static final int SET_LOOK_BACK = 200;

    private Secrets() {}

    public static boolean isSecret(String key) {
        return SECRET_KEY.matcher(key).find();
    }

    /** A property's or setting's value as it may be shown. A reference such as {@code ${env:NAME}} is no secret. */
    public static String mask(String key, String value) {
        return isSecret(key) && !ENVIRONMENT_REFERENCE.matcher(value).matches() ? MASK : maskText(value);
    }

    /** Properties or settings as they may be shown, in the same order. */
    public static Map<String, String> mask(Map<String, String> properties) {
        Map<String, String> masked = new LinkedHashMap<>();
        properties.forEach((key, value) -> masked.put(key, mask(key, value)));
        return masked;
    }

    /** SQL, or a message that may quote some, as it may be shown. */
    public static String maskText(String text) {
        BitSet secret = locate(text);
        StringBuilder masked = new StringBuilder();
        int shownFrom = 0;
        for (int start = secret.nextSetBit(0); start >= 0; start = secret.nextSetBit(shownFrom)) {
            masked.append(text, shownFrom, start).append(MASK);
            shownFrom = secret.nextClearBit(start);
        }
        return masked.append(text, shownFrom, text.length()).toString();
    }

    /** What other code said, which was given these properties and may quote their values in any way. */
    public static String maskValues(String text, Map<String, String> properties) {
        String masked = text;
        for (String secret : properties.entrySet().stream()
                .filter(property ->
                        isSecret(property.getKey()) && !property.getValue().isEmpty())
                .map(Map.Entry::getValue)
                .sorted(Comparator.comparing(String::length).reversed())
                .toList()) {
            masked = masked.replace(secret, MASK);
        }
        return maskText(masked);
    }

    /** The characters that belong to secret values. */
    static BitSet locate(String original) {
        String text = LookAlikes.withPlainBlanks(original);
        BitSet secret = locateAsWritten(text);
        // A curly quote may begin a value, or be part of one.
        String plain = LookAlikes.withPlainPunctuation(text);
        if (!plain.equals(text)) {
            secret.or(locateAsWritten(plain));
        }
        return secret;
    }

    private static BitSet locateAsWritten(String text) {
        BitSet secret = new BitSet();
        Matcher word = WORD.matcher(text);
        while (word.find()) {
            if (isSecret(word.group())) {
                markValue(text, word.start(), word.end(), secret);
            }
        }
        Matcher url = URL_PASSWORD.matcher(text);
        while (url.find()) {
            secret.set(url.start(1), url.end(1));
        }
        return secret;
    }

    private static void markValue(String text, int keyStart, int keyEnd, BitSet secret) {
        Matcher gap = AFTER_KEY.matcher(text).region(keyEnd, text.length());
        if (!gap.lookingAt()) {
            return;
        }
        boolean quotedKey = gap.group(1) != null;
        boolean assigned = gap.group(2) != null;
        String quote = gap.group(3);
        int start = gap.end();
        int end = start;
        if (quote != null && "->".equals(gap.group(2))) {
            // Flink quotes an option as ['key' -> 'value'], and escapes nothing in the value.
            int closing = text.lastIndexOf(quote + "]");
            end = closing < start ? text.length() : closing;
        } else if (quote != null && (assigned || quotedKey)) {
            end = closingQuote(text, start, quote, quotedKey);
        } else if (assigned && followsSet(text, keyStart)) {
            end = firstOf(text, start, ";");
        } else if (assigned && quotedKey) {
            end = firstOf(text, start, ",)\n");
        } else if (assigned && start == keyEnd + 1 && text.lastIndexOf('.', keyEnd) < keyStart) {
            // A parameter inside a URL or a login configuration.
            end = firstOf(text, start, "&;'\" \n");
        }
        if (!ENVIRONMENT_REFERENCE.matcher(text).region(start, end).matches()) {
            secret.set(start, end);
        }
    }

    /** In a property list a quote closes the value only if the list goes on after it: users forget to escape quotes. */
    private static int closingQuote(String text, int start, String quote, boolean inList) {
        for (int i = start; i < text.length(); i++) {
            if (text.startsWith(quote, i)) {
                if (!inList
                        || AFTER_VALUE
                                .matcher(text)
                                .region(i + quote.length(), text.length())
                                .lookingAt()) {
                    return i;
                }
            } else if (text.charAt(i) == '\\') {
                i++;
            }
        }
        return text.length();
    }

    private static boolean followsSet(String text, int keyStart) {
        return SET_BEFORE
                .matcher(text)
                .region(Math.max(0, keyStart - SET_LOOK_BACK), keyStart)
                .find();
    }

    private static int firstOf(String text, int start, String characters) {
        int end = start;
        while (end < text.length() && characters.indexOf(text.charAt(end)) < 0) {
            end++;
        }
        return end;
    }
}
