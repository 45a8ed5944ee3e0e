/** Millrace's side of the benchmark. Its JVM holds none of Flink's connectors. */
@NullMarked
package dev.millrace.benchmarks.millrace;

import org.jspecify.annotations.NullMarked;
