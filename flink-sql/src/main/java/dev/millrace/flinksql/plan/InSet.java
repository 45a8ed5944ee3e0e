package dev.millrace.flinksql.plan;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.functions.ScalarFunction;
import org.jspecify.annotations.Nullable;

/** The functions that stand for {@link LongLists}. They are public because Flink's generated code calls them. */
public final class InSet {
    private InSet() {}

    /** {@code value IN (1, 2, …)}. */
    public static final class OfNumbers extends ScalarFunction {
        private static final long serialVersionUID = 1;

        private final long[] sorted;

        OfNumbers(List<Long> numbers) {
            sorted = numbers.stream().mapToLong(Long::longValue).sorted().toArray();
        }

        public @Nullable Boolean eval(@Nullable Long value) {
            return value == null ? null : Arrays.binarySearch(sorted, value) >= 0;
        }
    }

    /** {@code value IN ('a', 'b', …)}. */
    public static final class OfStrings extends ScalarFunction {
        private static final long serialVersionUID = 1;

        private final Set<String> strings;

        OfStrings(List<String> strings) {
            this.strings = new HashSet<>(strings);
        }

        public @Nullable Boolean eval(@Nullable String value) {
            return value == null ? null : strings.contains(value);
        }
    }
}
