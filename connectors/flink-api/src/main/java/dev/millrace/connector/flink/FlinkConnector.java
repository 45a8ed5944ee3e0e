package dev.millrace.connector.flink;

import dev.millrace.core.error.MillraceException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Serves one value of the option {@code connector}, and is found with {@code ServiceLoader}. No method here connects to
 * anything. What cannot work is a {@code MillraceException} that names the cause and the remedy, and shows no secret.
 */
public interface FlinkConnector {
    /** Such as {@code kafka}. */
    String identifier();

    /**
     * Checks what holds whether the table is read or written.
     *
     * @param notices takes a sentence for each option that is unknown, or accepted but has no effect
     */
    void check(DeclaredTable table, Consumer<String> notices);

    /** The names of the hosts that it would connect to. */
    default List<String> hosts(DeclaredTable table) {
        return List.of();
    }

    /** The options that say which rows the table holds, so a job cannot resume after one has changed. No secrets. */
    Map<String, String> identity(DeclaredTable table);

    /** One class of each library that its code needs in a job's tasks, for a remote cluster. */
    default List<String> taskLibraries(DeclaredTable table) {
        return List.of();
    }

    default TableSource source(DeclaredTable table) {
        throw new MillraceException(
                "cannot read " + table.name() + ": a '" + identifier() + "' table can only be written");
    }

    default TableSink sink(DeclaredTable table) {
        throw new MillraceException(
                "cannot write " + table.name() + ": a '" + identifier() + "' table can only be read");
    }
}
