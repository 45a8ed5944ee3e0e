/** Reads MySQL's binlog as a replica does, and turns the events of some tables into changes of rows. */
@NullMarked
package dev.millrace.connector.jdbc.cdc.binlog;

import org.jspecify.annotations.NullMarked;
