package dev.millrace.flinksql.plan;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;

/** A table as it is to be used, with its connector. */
public record Connected(FlinkConnector connector, DeclaredTable table) {}
