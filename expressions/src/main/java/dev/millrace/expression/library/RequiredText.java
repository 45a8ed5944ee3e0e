package dev.millrace.expression.library;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Plain text that every match of a regular expression holds. Looking for it first is much quicker than letting the matcher
 * try each position.
 *
 * @param text empty if none is known
 * @param lead how many characters a match can have before it, at most
 */
record RequiredText(String text, int lead) {
    private static final RequiredText NONE = new RequiredText("", 0);
    private static final int UNBOUNDED = Integer.MAX_VALUE;

    /** The elements whose meaning is sure. Flags, lookarounds, nested classes and references to groups are not. */
    private static final Pattern ELEMENT = Pattern.compile("(?<plain>[\\w =:/,;&@#%'\"<>~!-]|\\\\\\p{Punct})"
            + "|(?<repeat>[*+]|\\{\\d+,?\\d*})|(?<open>\\((?:\\?:|(?!\\?)))"
            + "|\\[\\^?+(?:[^\\[\\]\\\\]|\\\\[\\p{Punct}dDsSwW])++]|\\\\[dDsSwWbB]|[.^$?|)]");

    /** The first such text outside all groups. The expression is a valid one. */
    static RequiredText of(String regex) {
        Matcher element = ELEMENT.matcher(regex);
        StringBuilder text = new StringBuilder();
        int lead = 0;
        int depth = 0;
        boolean complete = false;
        for (int at = 0; at < regex.length(); at = element.end()) {
            if (!element.region(at, regex.length()).lookingAt() || (regex.charAt(at) == '|' && depth == 0)) {
                return NONE;
            }
            depth += element.group("open") != null ? 1 : regex.charAt(at) == ')' ? -1 : 0;
            boolean repeated = element.end() < regex.length() && "*+?{".indexOf(regex.charAt(element.end())) >= 0;
            if (element.group("plain") != null && depth == 0 && !repeated && !complete) {
                text.append(regex.charAt(element.end() - 1));
            } else if (!text.isEmpty()) {
                complete = true;
            } else {
                // An element matches one code point at most, which may be two characters.
                lead = element.group("repeat") != null || lead == UNBOUNDED ? UNBOUNDED : lead + 2;
            }
        }
        return text.isEmpty() ? NONE : new RequiredText(text.toString(), lead);
    }

    /** A position that no match begins before, or -1 if there can be no match. */
    int firstChance(String input) {
        int found = input.indexOf(text);
        if (found < 0 || found <= lead) {
            return Math.min(found, 0);
        }
        return found - lead - (Character.isLowSurrogate(input.charAt(found - lead)) ? 1 : 0);
    }
}
