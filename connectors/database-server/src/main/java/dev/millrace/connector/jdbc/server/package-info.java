/** Installs and runs the MySQL and PostgreSQL servers that tests and benchmarks need. */
@NullMarked
package dev.millrace.connector.jdbc.server;

import org.jspecify.annotations.NullMarked;
