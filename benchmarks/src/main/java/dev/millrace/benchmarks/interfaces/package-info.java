/**
 * {@code millrace bench interfaces}: one broad, quick pass over the ways in and out. {@code ClientBenchmark} fetches a
 * result through each client, and {@code PipelineBenchmark} runs each shape of input, format and target beside a rival.
 */
@NullMarked
package dev.millrace.benchmarks.interfaces;

import org.jspecify.annotations.NullMarked;
