/** Draws the chart of the manual's page on performance from that page's own tables, so that the two cannot disagree. */
@NullMarked
package dev.millrace.benchmarks.chart;

import org.jspecify.annotations.NullMarked;
