package dev.millrace.planner.logical;

import dev.millrace.core.type.DataType;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * OVER on a plain stream. Its last operand is each row's time. Every call has a frame that ends at the current row, and a
 * RANGE is in milliseconds.
 *
 * @param intervalMillis if present, a partition yields only its last row of each interval
 */
public record OverStream(Over over, OptionalLong intervalMillis) implements Widening {
    @Override
    public List<DataType> addedTypes() {
        return Stream.concat(over.types().stream(), Stream.of(DataType.BIGINT)).toList();
    }

    @Override
    public Reach reach() {
        return Reach.SEQUENCE;
    }
}
