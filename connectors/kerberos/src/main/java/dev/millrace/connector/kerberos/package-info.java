/**
 * Kerberos logins from keytabs, which the connectors for Kafka, HDFS and HBase share. A process may hold several at once,
 * and each gets new tickets for as long as it is open.
 */
@NullMarked
package dev.millrace.connector.kerberos;

import org.jspecify.annotations.NullMarked;
