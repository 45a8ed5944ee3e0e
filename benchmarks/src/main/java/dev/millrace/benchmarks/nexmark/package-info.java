/**
 * The events and queries of Nexmark, an online auction's stream. They are written from its definition for Flink, at
 * github.com/nexmark/nexmark, which follows Apache Beam's suite and the NEXMark paper.
 */
@NullMarked
package dev.millrace.benchmarks.nexmark;

import org.jspecify.annotations.NullMarked;
