package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Database;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where one run finds its input and leaves its output.
 *
 * @param items the directory of {@link Items}
 * @param results an empty directory, for a workload that writes files
 * @param mySql where {@link Products} are, for a workload that reads them
 */
record Places(
        String brokers, Path items, Path results, @Nullable Database mySql) {}
