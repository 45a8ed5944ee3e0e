/**
 * The formats of Flink SQL's tables. Flink's own schemas define what every message means. A <em>plain</em> path in front
 * of them reads and writes ordinary CSV and JSON a batch at a time, and hands over whatever it is not sure of.
 */
@NullMarked
package dev.millrace.flinkformat;

import org.jspecify.annotations.NullMarked;
