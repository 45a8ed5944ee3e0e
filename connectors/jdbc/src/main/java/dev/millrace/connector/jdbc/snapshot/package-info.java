/** A table's rows as they were when a job was submitted, stored so that the job reads the same rows after any restart. */
@NullMarked
package dev.millrace.connector.jdbc.snapshot;

import org.jspecify.annotations.NullMarked;
