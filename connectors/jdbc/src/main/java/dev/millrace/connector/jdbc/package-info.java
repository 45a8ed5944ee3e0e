/** The {@code jdbc} connector: a table of MySQL or PostgreSQL that is scanned once, asked by key, or written. */
@NullMarked
package dev.millrace.connector.jdbc;

import org.jspecify.annotations.NullMarked;
