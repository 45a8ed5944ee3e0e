package dev.millrace.connector.hbase;

import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.connector.keyed.KeyedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/**
 * One table of one cluster.
 *
 * @param settings for HBase's client, which may hold secrets
 */
record HBaseAddress(Quorum quorum, String table, RowLayout layout, Map<String, String> settings, Kerberos kerberos)
        implements KeyedStore.Address {
    @Override
    public KeyedStore open(Duration timeout) throws IOException {
        return HBaseStore.open(this, timeout);
    }

    @Override
    public String describe() {
        return "HBase at " + quorum;
    }

    @Override
    public String toString() {
        return "the table " + table + " of " + describe();
    }
}
