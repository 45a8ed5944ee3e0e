/** Flink SQL's types and rows as Millrace's batches hold them, and the conversions between the two. */
@NullMarked
package dev.millrace.rowdata;

import org.jspecify.annotations.NullMarked;
