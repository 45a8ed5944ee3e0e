package dev.millrace.engine.storage;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Suggestions;
import dev.millrace.core.time.JobClock;
import dev.millrace.engine.setting.Settings;
import dev.millrace.flinksql.plan.Connected;
import dev.millrace.flinksql.session.TableDefinitions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a Flink SQL table ready for its connector: finds the connector, expands environment variables, names the
 * brokers, and applies the sandbox. The result is never stored.
 */
final class FlinkResolver {
    private static final String CONNECTOR = "connector";
    private static final String BROKERS = "properties.bootstrap.servers";
    private static final Set<String> KAFKA_CONNECTORS = Set.of("kafka", "upsert-kafka");

    private final Resolver resolver;
    private final JobClock clock;

    FlinkResolver(Resolver resolver, JobClock clock) {
        this.resolver = resolver;
        this.clock = clock;
    }

    /** A table with its options as written, and these settings. */
    DeclaredTable declared(Definition.FlinkTable table, Settings settings) {
        return TableDefinitions.declared(table, settings.values(), settings.zone(), clock);
    }

    /** Refuses a table that cannot work, without connecting to anything. */
    void check(Definition.FlinkTable table, Settings settings, Consumer<String> notices) {
        DeclaredTable declared = declared(table, settings);
        FlinkConnector connector = connector(declared);
        if (resolver.environment().isComplete(options(declared), table.name(), notices)) {
            connector.check(forPlanning(declared, settings).table(), notices);
        }
    }

    /** @param touchesRows whether it is for {@link #forRunning running}, or only for planning */
    StandInAccess access(Definition.FlinkTable table, Settings settings, boolean touchesRows) {
        DeclaredTable declared = declared(table, settings);
        return new StandInAccess(
                table, touchesRows ? forRunning(declared, settings) : forPlanning(declared, settings), settings);
    }

    /** For a statement that reads and writes nothing, which need not start the embedded broker to learn its port. */
    Connected forPlanning(DeclaredTable declared, Settings settings) {
        return resolve(declared, settings, () -> Resolver.ANY_BROKER);
    }

    Connected forRunning(DeclaredTable declared, Settings settings) {
        Connected connected =
                resolve(declared, settings, () -> resolver.services().broker().address());
        if (resolver.sandbox()) {
            for (String host : connected.connector().hosts(connected.table())) {
                Sandbox.requireLoopback(host, "the server of " + declared.name());
            }
        }
        return connected;
    }

    boolean isOnEmbeddedBroker(Connected table) {
        String brokers = table.table().options().get(BROKERS);
        return brokers != null
                && (brokers.equals(Resolver.ANY_BROKER) || resolver.services().isBroker(brokers));
    }

    private Connected resolve(DeclaredTable declared, Settings settings, Supplier<String> embeddedBroker) {
        FlinkConnector connector = connector(declared);
        String name = declared.name().toLowerCase(Locale.ROOT);
        Map<String, String> options = resolver.environment().expand(options(declared), name);
        if (KAFKA_CONNECTORS.contains(connector.identifier())) {
            options.computeIfAbsent(
                    BROKERS, absent -> resolver.defaultBrokers(settings).orElseGet(embeddedBroker));
        }
        return new Connected(
                resolver.sandbox() && connector.identifier().equals(SandboxedFiles.CONNECTOR)
                        ? new SandboxedFiles(connector, resolver.locations())
                        : connector,
                new DeclaredTable(
                        name,
                        declared.columns(),
                        declared.primaryKey(),
                        declared.partitionKeys(),
                        options,
                        settings.values(),
                        settings.zone(),
                        clock));
    }

    /** The options that count, before they are expanded. */
    private Map<String, String> options(DeclaredTable declared) {
        return resolver.sandbox()
                        && KAFKA_CONNECTORS.contains(connector(declared).identifier())
                ? Sandbox.withoutKafkaAccess(declared.options())
                : declared.options();
    }

    private static FlinkConnector connector(DeclaredTable table) {
        String wanted = table.options().get(CONNECTOR);
        return Installed.CONNECTORS.stream()
                .filter(connector -> connector.identifier().equals(wanted))
                .findAny()
                .orElseThrow(() -> unknown(table, wanted));
    }

    private static MillraceException unknown(DeclaredTable table, @Nullable String wanted) {
        List<String> known = Installed.CONNECTORS.stream()
                .map(FlinkConnector::identifier)
                .sorted()
                .toList();
        String choices = "The connectors are " + String.join(", ", known) + ".";
        if (wanted == null) {
            String legacy = table.options().containsKey("connector.type")
                    ? "Flink no longer has 'connector.type' and the options that went with it. "
                    : "";
            return new MillraceException(table.name() + " needs the option 'connector'", legacy + choices);
        }
        return new MillraceException(
                "there is no connector '" + wanted + "'",
                Suggestions.nearest(wanted, known)
                                .map(nearest -> "Did you mean '" + nearest + "'? ")
                                .orElse("")
                        + choices);
    }

    /** Loaded when the first Flink SQL table is used. */
    private static final class Installed {
        static final List<FlinkConnector> CONNECTORS = ServiceLoader.load(FlinkConnector.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }
}
