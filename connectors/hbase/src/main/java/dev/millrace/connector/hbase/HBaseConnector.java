package dev.millrace.connector.hbase;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.connector.keyed.KeyedConnector;
import dev.millrace.connector.keyed.KeyedStore;
import dev.millrace.format.TextFormat;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Serves the keyed tables whose location is an {@code hbase://} quorum. */
public final class HBaseConnector extends KeyedConnector {
    /** One class of each jar of the client. They are names, so that nothing is loaded. */
    static final List<String> LIBRARIES = List.of(
            "com.codahale.metrics.MetricRegistry",
            "com.google.protobuf.Message",
            "io.opentelemetry.api.GlobalOpenTelemetry",
            "io.opentelemetry.context.Context",
            "io.opentelemetry.semconv.SemanticAttributes",
            "org.apache.commons.codec.binary.Hex",
            "org.apache.commons.io.IOUtils",
            "org.apache.commons.lang3.StringUtils",
            "org.apache.commons.logging.Log",
            "org.apache.hadoop.conf.Configuration",
            "org.apache.hadoop.shaded.com.ctc.wstx.stax.WstxInputFactory",
            "org.apache.hadoop.hbase.HConstants",
            "org.apache.hadoop.hbase.client.AsyncConnection",
            "org.apache.hadoop.hbase.protobuf.generated.ClientProtos",
            "org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos",
            "org.apache.hadoop.hbase.unsafe.HBasePlatformDependent",
            "org.apache.hbase.thirdparty.com.google.common.base.Preconditions",
            "org.apache.hbase.thirdparty.com.google.gson.Gson",
            "org.apache.hbase.thirdparty.com.google.protobuf.Message",
            "org.apache.hbase.thirdparty.io.netty.channel.Channel",
            "org.apache.jute.Record",
            "org.apache.zookeeper.ZooKeeper");

    private static final String SETTING_PREFIX = "millrace.hbase.";
    private static final String HADOOP_PREFIX = "millrace.hadoop.";

    @Override
    public boolean serves(Definition.Stored definition) {
        return definition instanceof Definition.Table table
                && table.layout().kind().isKeyed()
                && table.location().startsWith(Quorum.SCHEME);
    }

    @Override
    public List<String> taskLibraries(Definition.Stored definition) {
        return Stream.concat(super.taskLibraries(definition).stream(), LIBRARIES.stream())
                .toList();
    }

    @Override
    protected KeyedStore.Address address(Definition.Table table) {
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.putAll(table.properties());
        return new HBaseAddress(
                Quorum.parse(table.location()),
                TableNames.of(table.name(), properties),
                RowLayout.of(table.columns(), table.format(), properties),
                clientSettings(table.properties()),
                Kerberos.of(properties));
    }

    @Override
    protected Set<String> storeProperties() {
        Set<String> known = new HashSet<>(TextFormat.knownProperties());
        known.addAll(List.of(TableNames.NAME, TableNames.OUTPUT_NAME, RowLayout.MAPPING, RowLayout.DEFAULT_STORAGE));
        known.addAll(Kerberos.KEYS);
        return known;
    }

    /** {@code millrace.hbase.K} sets {@code hbase.K}, and also {@code K} for keys such as ZooKeeper's. */
    private static Map<String, String> clientSettings(Map<String, String> properties) {
        Map<String, String> settings = new TreeMap<>();
        properties.forEach((key, value) -> {
            if (key.startsWith(SETTING_PREFIX)) {
                String rest = key.substring(SETTING_PREFIX.length());
                settings.put(rest, value);
                settings.put("hbase." + rest, value);
            } else if (key.startsWith(HADOOP_PREFIX)) {
                settings.putIfAbsent(key.substring(HADOOP_PREFIX.length()), value);
            }
        });
        return settings;
    }
}
