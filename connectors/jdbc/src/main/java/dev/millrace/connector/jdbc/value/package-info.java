/** Moves values between a database's types and the declared ones, as batches hold them. The JVM's time zone plays no part. */
@NullMarked
package dev.millrace.connector.jdbc.value;

import org.jspecify.annotations.NullMarked;
