/**
 * Makes batches of MySQL's rows. The snapshot and the binlog first give each value one raw form, and share all the code
 * from there on, which is why a change withdraws exactly the values that the snapshot gave.
 */
@NullMarked
package dev.millrace.connector.jdbc.cdc.row;

import org.jspecify.annotations.NullMarked;
