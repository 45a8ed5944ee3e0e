/** Connections to MySQL and PostgreSQL: how they differ, how one is opened and reopened, and what their errors mean. */
@NullMarked
package dev.millrace.connector.jdbc.database;

import org.jspecify.annotations.NullMarked;
