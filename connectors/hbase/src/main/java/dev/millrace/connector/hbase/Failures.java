package dev.millrace.connector.hbase;

import dev.millrace.connector.kerberos.HadoopLogin;
import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.exceptions.ConnectionClosedException;
import org.apache.hadoop.hbase.exceptions.FailedSanityCheckException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.zookeeper.KeeperException;

/** Says in one line what HBase's client says in a page, and whether trying again can help. */
final class Failures {
    static final String MAPPING_REMEDY = "Map the columns to the table's families in " + RowLayout.MAPPING + ".";

    private Failures() {}

    static IOException ofConnecting(IOException failure, String znode) {
        Throwable root = root(failure);
        if (root instanceof TimeoutException || root instanceof KeeperException.ConnectionLossException) {
            return new IOException("no ZooKeeper server of the quorum answers", failure);
        } else if (root instanceof KeeperException.NoNodeException) {
            return new IOException(
                    "ZooKeeper knows no HBase under " + znode + "; name its znode after the quorum", failure);
        }
        return new IOException(line(root), failure);
    }

    /** Returns a failure that may pass, and throws one that will not. */
    static IOException ofRequest(Throwable failure, HBaseAddress table) {
        for (Throwable cause : chain(failure)) {
            if (cause instanceof TableNotFoundException) {
                throw lasting(table + " does not exist", "Drop the table in Millrace and create it again.", failure);
            } else if (cause instanceof NamespaceNotFoundException) {
                throw lasting(
                        "the namespace of " + table + " does not exist",
                        "Make it with create_namespace in HBase's shell.",
                        failure);
            } else if (cause instanceof NoSuchColumnFamilyException) {
                throw lasting(table + " lacks a column family: " + line(cause), MAPPING_REMEDY, failure);
            } else if (cause instanceof AccessDeniedException) {
                throw lasting(
                        "access to " + table + " is denied: " + line(cause),
                        "Ask the cluster's administrator to grant it.",
                        failure);
            } else if (cause instanceof TableNotEnabledException) {
                return new IOException("the table " + table.table() + " is disabled", failure);
            } else if (cause instanceof ConnectionClosedException
                    && !table.kerberos().hasKeytab()) {
                // That is all that a secured server says to a client with no login.
                return new IOException(
                        "it closed the connection; if it needs a Kerberos login, set " + Kerberos.KEYTAB + " and "
                                + Kerberos.PRINCIPAL,
                        failure);
            }
        }
        return new IOException(
                HadoopLogin.refusal(failure, table.kerberos())
                        .map(reason -> "it " + reason)
                        .orElse(line(root(failure))),
                failure);
    }

    /** The server's objection to a row's content, if that is what failed. One row may fail all that came with it. */
    static Optional<String> objection(Throwable failure) {
        return chain(failure).stream()
                .filter(cause -> cause instanceof FailedSanityCheckException
                        || (cause instanceof DoNotRetryIOException
                                && line(cause).contains("exceeds limit of")))
                .map(cause -> "HBase refused the row: " + line(cause))
                .findFirst();
    }

    private static MillraceException lasting(String message, String remedy, Throwable cause) {
        return new MillraceException(null, message, remedy, cause);
    }

    private static List<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    }

    private static Throwable root(Throwable failure) {
        List<Throwable> chain = chain(failure);
        return chain.get(chain.size() - 1);
    }

    /** A server's message goes on with its stack trace. */
    private static String line(Throwable failure) {
        return String.valueOf(failure.getMessage() == null ? failure : failure.getMessage())
                .lines()
                .findFirst()
                .orElse(failure.toString());
    }
}
