package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows of an operation. A batch has their columns, then their kinds if they have any, then {@link ClockColumn}'s.
 *
 * @param types without the kinds and the time
 * @param timeToLive how long a key's state lasts after it was last written. Zero is for ever
 */
public record ChangelogInput(List<DataType> types, Changes changes, List<Integer> keys, Duration timeToLive)
        implements Serializable {
    List<DataType> batchTypes() {
        List<DataType> all = new ArrayList<>(types);
        if (changes.hasKinds()) {
            all.add(Changes.TYPE);
        }
        all.add(DataType.BIGINT);
        return all;
    }

    /** The same rows with more columns. */
    public ChangelogInput plus(List<DataType> added) {
        return new ChangelogInput(Stream.concat(types.stream(), added.stream()).toList(), changes, keys, timeToLive);
    }

    boolean expires() {
        return !timeToLive.isZero();
    }

    /** How EXPLAIN says where the state is and how long it lasts. */
    String describe() {
        return (keys.isEmpty() ? "in one subtask" : "hashed by key")
                + (expires() ? ", forgets idle keys" : ", keeps every key");
    }
}
