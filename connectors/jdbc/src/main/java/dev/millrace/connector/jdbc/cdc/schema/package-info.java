/**
 * Knows the columns of MySQL's tables at each point of the binlog. By default the binlog gives a row's values without
 * their names, so the definitions are read once and then kept up to date from the DDL statements that it logs.
 */
@NullMarked
package dev.millrace.connector.jdbc.cdc.schema;

import org.jspecify.annotations.NullMarked;
