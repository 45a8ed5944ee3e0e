/** Measures {@code millrace server} as a JDBC client and the console meet it. */
@NullMarked
package dev.millrace.benchmarks.server;

import org.jspecify.annotations.NullMarked;
