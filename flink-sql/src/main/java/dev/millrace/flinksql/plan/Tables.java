package dev.millrace.flinksql.plan;

import dev.millrace.connector.flink.DeclaredTable;

/** Finds the connectors of declared tables. */
public interface Tables {
    /** The settings, zone and clock of {@code declared} are placeholders, and its options are as they were written. */
    Connected connect(DeclaredTable declared);
}
