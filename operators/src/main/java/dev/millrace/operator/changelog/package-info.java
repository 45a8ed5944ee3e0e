/**
 * Flink SQL's operations whose results update with each row: GROUP BY with no window, top-N and deduplication. Each is a
 * sequence on the job's clock, so it has the host's checkpoints and spilling, and its only deadline is the time to live.
 */
@NullMarked
package dev.millrace.operator.changelog;

import org.jspecify.annotations.NullMarked;
