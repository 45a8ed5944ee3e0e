/** A real KDC, and an HDFS that trusts it, for tests. Each runs in a child JVM and listens on the loopback address only. */
@NullMarked
package dev.millrace.connector.kerberos.server;

import org.jspecify.annotations.NullMarked;
