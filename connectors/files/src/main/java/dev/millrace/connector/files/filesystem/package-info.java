/**
 * Flink SQL's {@code filesystem} connector. It writes through the same logs as a file table. To read, a job lists the
 * files once, keeps the list, and deals the files out to <em>lanes</em>, which are its feed's partitions.
 */
@NullMarked
package dev.millrace.connector.files.filesystem;

import org.jspecify.annotations.NullMarked;
