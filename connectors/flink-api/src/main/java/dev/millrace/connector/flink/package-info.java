/** What a connector provides for tables that are declared in Flink SQL. Their rows move through Millrace's own source and writers. */
@NullMarked
package dev.millrace.connector.flink;

import org.jspecify.annotations.NullMarked;
