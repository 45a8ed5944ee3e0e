package dev.millrace.operator.changelog;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call whose value is text or a wide decimal. */
final class BoxFold implements RunningFold {
    private static final MathContext DIVISION = new MathContext(DataType.Decimal.MAX_PRECISION, RoundingMode.HALF_UP);

    private final RunningCall call;
    private final int countAt;
    private final int box;
    private final int argumentScale;

    BoxFold(RunningCall call, DataType argumentType, int position, int box) {
        this.call = call;
        this.box = box;
        countAt = position * Group.WORDS_PER_CALL;
        argumentScale = argumentType instanceof DataType.Decimal decimal ? decimal.scale() : 0;
    }

    @Override
    public Vector run(Steps steps, int[] signs, Batch rows) {
        Vector values = rows.column(call.argument());
        Vector results = Vector.create(call.type().storage(), 2 * steps.size());
        for (int row = 0; row < steps.size(); row++) {
            Group group = steps.groups[row];
            long count = steps.opens[row] ? 0 : group.words[countAt];
            Object held = count == 0 ? null : group.boxes[box];
            Object before = result(count, held);
            Object after = before;
            if (signs[row] != 0) {
                count += signs[row];
                held = count == 0 ? null : fold(held, signs[row], requireNonNull(values.boxed(row)));
                after = result(count, held);
                steps.changes[row] |= !Objects.equals(before, after);
            }
            group.words[countAt] = count;
            group.boxes[box] = held;
            results.appendBoxed(before);
            results.appendBoxed(after);
        }
        return results;
    }

    private Object fold(@Nullable Object held, int sign, Object value) {
        return switch (call.kind()) {
            case MIN -> held == null || compare(value, held) < 0 ? copy(value) : held;
            case MAX -> held == null || compare(value, held) > 0 ? copy(value) : held;
            case FIRST -> held == null ? copy(value) : held;
            case LAST -> copy(value);
            case LEAST, GREATEST -> throw new IllegalStateException(call.kind().name());
            case COUNT, SUM, SUM_OR_ZERO, AVERAGE -> {
                BigDecimal term = value instanceof Long unscaled
                        ? BigDecimal.valueOf(unscaled, argumentScale)
                        : (BigDecimal) value;
                term = sign < 0 ? term.negate() : term;
                yield held == null ? term : term.add((BigDecimal) held);
            }
        };
    }

    /** A sum or average with too many digits is NULL. */
    private @Nullable Object result(long count, @Nullable Object held) {
        if (call.kind().chooses() || (held == null && call.kind() != RunningCall.Kind.SUM_OR_ZERO)) {
            return held;
        }
        DataType.Decimal type = (DataType.Decimal) call.type();
        BigDecimal sum = held == null ? BigDecimal.ZERO : (BigDecimal) held;
        BigDecimal result = (call.kind() == RunningCall.Kind.AVERAGE
                        ? sum.divide(BigDecimal.valueOf(count), DIVISION)
                        : sum)
                .setScale(type.scale(), RoundingMode.HALF_UP);
        return result.precision() > type.precision() ? null : result;
    }

    private static int compare(Object one, Object other) {
        return one instanceof Text text
                ? text.compareTo((Text) other)
                : ((BigDecimal) one).compareTo((BigDecimal) other);
    }

    private static Object copy(Object value) {
        return value instanceof Text text ? Text.of(text.toByteArray()) : value;
    }
}
