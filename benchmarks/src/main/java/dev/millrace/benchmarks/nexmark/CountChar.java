package dev.millrace.benchmarks.nexmark;

import org.apache.flink.table.functions.ScalarFunction;
import org.jspecify.annotations.Nullable;

/** The user's function of {@link Query#Q14}: how often a character is in a text. */
public final class CountChar extends ScalarFunction {
    private static final long serialVersionUID = 1;

    public long eval(@Nullable String text, @Nullable String character) {
        if (text == null || character == null || character.isEmpty()) {
            return 0;
        }
        char wanted = character.charAt(0);
        long count = 0;
        for (int at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
            count++;
        }
        return count;
    }
}
