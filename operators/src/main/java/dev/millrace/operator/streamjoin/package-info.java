/** Joins of two streams that no window cuts: Flink SQL's regular and interval joins. */
@NullMarked
package dev.millrace.operator.streamjoin;

import org.jspecify.annotations.NullMarked;
