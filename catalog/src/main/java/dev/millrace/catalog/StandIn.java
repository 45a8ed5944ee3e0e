package dev.millrace.catalog;

/**
 * Marks the stream or table as which a Slipstream query sees a table of Flink SQL. Such a definition is never stored.
 * It has those of the table's columns that are read or written, with the key first if it has one.
 */
public record StandIn(Definition.FlinkTable table, boolean keyed) {}
