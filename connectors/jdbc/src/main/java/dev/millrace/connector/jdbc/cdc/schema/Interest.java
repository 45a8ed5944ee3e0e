package dev.millrace.connector.jdbc.cdc.schema;

import java.io.Serializable;
import java.util.List;

/**
 * What a scan needs of MySQL's tables.
 *
 * @param columns the names of those that it reads
 * @param skipsTruncates whether its user has asked that it keep the rows of a table that is truncated
 */
public record Interest(TablePattern tables, List<String> columns, boolean skipsTruncates) implements Serializable {}
