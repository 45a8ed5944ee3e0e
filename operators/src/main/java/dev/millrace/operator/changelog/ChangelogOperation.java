package dev.millrace.operator.changelog;

import dev.millrace.core.type.DataType;
import dev.millrace.operator.sequence.SequenceOperation;
import java.util.List;

/** A sequence that takes rows as they arrive. */
public interface ChangelogOperation extends SequenceOperation {
    ChangelogInput input();

    @Override
    default List<DataType> inputTypes() {
        return input().batchTypes();
    }

    @Override
    default List<Integer> keys() {
        return input().keys();
    }

    @Override
    default List<Integer> shuffleKeys() {
        return input().keys();
    }

    @Override
    default boolean runsOnClock() {
        return true;
    }

    @Override
    default boolean growsWithoutEnd() {
        return !input().expires() && !keys().isEmpty();
    }
}
