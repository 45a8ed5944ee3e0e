/**
 * Watches a real {@code millrace server} from outside, to show that what it uses does not grow with time ({@link
 * dev.millrace.benchmarks.scale.EnduranceBench}), and grows no faster than its work ({@link
 * dev.millrace.benchmarks.scale.ScaleBench}).
 */
@NullMarked
package dev.millrace.benchmarks.scale;

import org.jspecify.annotations.NullMarked;
