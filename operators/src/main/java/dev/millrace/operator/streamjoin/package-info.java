/**
 * Joins of two streams that no window cuts: Flink SQL's regular and interval joins. {@code StreamJoiner} is the way in,
 * {@code Side} says how the two joins differ, and {@code SideMatcher} has their logic. Each key group keeps each side's
 * rows as records in a {@code RowTable}, or in {@code SpilledRows} once memory is short.
 */
@NullMarked
package dev.millrace.operator.streamjoin;

import org.jspecify.annotations.NullMarked;
