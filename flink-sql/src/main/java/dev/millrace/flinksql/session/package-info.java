/**
 * Reads Flink SQL statements with Flink's own parser and validator, against Millrace's catalog, and says what each one
 * asks for. It changes nothing: the engine carries the commands out.
 */
@NullMarked
package dev.millrace.flinksql.session;

import org.jspecify.annotations.NullMarked;
