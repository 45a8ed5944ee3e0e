/**
 * A job's one source. It reads all the job's streams, and it owns time: it stamps rows, keeps one watermark over all
 * partitions, knows which are idle, and decides which rows are late while it still has their messages.
 * Readers tell a coordinator how far each partition has come, and the coordinator tells them the watermark. All
 * durable state is in the readers' partitions, so the coordinator can always be rebuilt from them.
 */
@NullMarked
package dev.millrace.operator.source;

import org.jspecify.annotations.NullMarked;
