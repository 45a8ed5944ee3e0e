/**
 * The {@code mysql-cdc} connector. Before a job starts, it stores the rows that some tables have at one place of MySQL's
 * binlog. Its feed replays them, and then reads the binlog from that place.
 */
@NullMarked
package dev.millrace.connector.jdbc.cdc;

import org.jspecify.annotations.NullMarked;
