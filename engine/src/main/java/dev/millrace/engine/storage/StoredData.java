package dev.millrace.engine.storage;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.Definitions;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.TableLayout;
import dev.millrace.connector.Connector;
import dev.millrace.connector.custom.Extension;
import dev.millrace.connector.files.store.Location;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Target;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.Column;
import dev.millrace.engine.cluster.LocalServices;
import dev.millrace.engine.code.NamedFunctions;
import dev.millrace.engine.code.UserCode;
import dev.millrace.engine.home.FileTrees;
import dev.millrace.engine.home.Home;
import dev.millrace.engine.setting.Setting;
import dev.millrace.engine.setting.Settings;
import dev.millrace.flinksql.plan.Connected;
import dev.millrace.flinksql.plan.Tables;
import dev.millrace.flinksql.session.TableDefinitions;
import dev.millrace.operator.table.LookupTable;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The rows of streams and tables. It takes definitions as they were declared, and settings as they are now. */
public final class StoredData {
    /** The property in which a COMMENT clause is kept, as in Hive. */
    public static final String COMMENT = "comment";

    private final Connectors connectors;
    private final UserCode code;
    private final JobClock clock;
    private final Resolver resolver;
    private final FlinkResolver flink;
    private final Path home;

    /** {@code given} are the settings that the engine was opened with, less those of the home. */
    public StoredData(
            Home home,
            LocalServices services,
            boolean sandbox,
            Settings given,
            Map<String, String> environment,
            JobClock clock,
            UserCode code) {
        Servers servers = new Servers(sandbox, given);
        this.home = home.directory();
        FileTrees.delete(this.home.resolve(TableWrites.LOADING));
        FileTrees.delete(this.home.resolve(FiniteScan.DIRECTORY));
        this.resolver = new Resolver(
                new Environment(environment), new Locations(this.home, sandbox, servers), servers, services, sandbox);
        this.flink = new FlinkResolver(resolver, clock);
        this.clock = clock;
        this.code = code;
        this.connectors = new Connectors(new CustomConnectors(code, clock, sandbox));
    }

    private StoredData(StoredData other, UserCode code) {
        this.home = other.home;
        this.resolver = other.resolver;
        this.flink = other.flink;
        this.clock = other.clock;
        this.code = code;
        this.connectors = new Connectors(new CustomConnectors(code, clock, resolver.sandbox()));
    }

    /** The same rows, as a session or a job reaches them that has these classes of the user's. */
    public StoredData using(UserCode otherCode) {
        return new StoredData(this, otherCode);
    }

    public UserCode code() {
        return code;
    }

    /** Where a statement's path to a jar leads. */
    public Location locateJar(String path, Settings settings) {
        return resolver.jar(path, settings);
    }

    /** Refuses a definition that cannot work, without connecting to anything. */
    public void check(Definition.Stored definition, Settings settings, Consumer<String> notices) {
        new DefinitionCheck(resolver, connectors, code).check(definition, settings, notices);
    }

    /** The same for a table of Flink SQL. */
    public void check(Definition.FlinkTable table, Settings settings, Consumer<String> notices) {
        flink.check(table, settings, notices);
    }

    /** The options that say which rows a table holds. */
    public Map<String, String> identity(Definition.FlinkTable table, Settings settings) {
        Connected connected = flink.forPlanning(flink.declared(table, settings), settings);
        return connected.connector().identity(connected.table());
    }

    /** The connectors for a Flink SQL statement, which either reads or writes rows, or only plans. */
    public Tables flinkTables(Definitions definitions, Settings settings, boolean touchesRows) {
        return declared -> TableDefinitions.slipstreamName(declared.options())
                .flatMap(definitions::find)
                .map(definition -> new Connected(new SlipstreamTarget(definition, this, settings), declared))
                .orElseGet(() ->
                        touchesRows ? flink.forRunning(declared, settings) : flink.forPlanning(declared, settings));
    }

    /** The stream or table that a Slipstream query reads in place of a table of Flink SQL. */
    public Definition.Stored standInForReading(Definition.FlinkTable table, Settings settings) {
        return flink.access(table, settings, false).forReading();
    }

    public Definition.Stored standInForWriting(Definition.FlinkTable table, Settings settings) {
        return flink.access(table, settings, false).forWriting();
    }

    /** The given columns of every row, each time that it is given a consumer. */
    public Consumer<Consumer<Batch>> scanOfStandIn(Definition.Table table, List<Integer> columns, Settings settings) {
        StandInAccess access = access(table, settings).orElseThrow();
        Decoder.Factory decoder = access.decoder(select(table, columns));
        return consumer -> FiniteScan.run(table.name(), access.scan(), decoder.create(), home, consumer);
    }

    /** How a job looks up the given columns of a stand-in. Its options say how, not Slipstream's settings. */
    public Optional<LookupTable> lookupOfStandIn(Definition.Table table, List<Integer> columns, Settings settings) {
        return access(table, settings).map(access -> access.lookup(select(table, columns)));
    }

    public String defaultBrokers(Settings settings) {
        return resolver.defaultBrokers(settings)
                .orElseGet(() -> resolver.services().broker().address());
    }

    /** The brokers that a stream is read from; none stands for the embedded one. */
    public List<String> brokers(Definition.Stream stream, Settings settings) {
        if (stream.standIn() != null) {
            return access(stream, settings).orElseThrow().hosts();
        }
        return resolver.brokers(stream, settings).stream()
                .flatMap(list -> Stream.of(list.toLowerCase(Locale.ROOT).split(",")))
                .map(String::strip)
                .toList();
    }

    public boolean isOnEmbeddedBroker(Definition definition, Settings settings) {
        if (definition instanceof Definition.FlinkTable table) {
            return flink.isOnEmbeddedBroker(flink.forPlanning(flink.declared(table, settings), settings));
        }
        return definition instanceof Definition.Stream stream
                && stream.standIn() == null
                && !Extension.SOURCE.isOf(stream)
                && brokers(stream, settings).isEmpty();
    }

    public boolean isOnEmbeddedBroker(Connected table) {
        return table.connector() instanceof SlipstreamTarget target
                ? isOnEmbeddedBroker(target.definition(), target.settings())
                : flink.isOnEmbeddedBroker(table);
    }

    /** A stream's own value for a key, else the setting of the same name. */
    public <T> Optional<T> option(Definition.Stream stream, Setting<T> key, Settings settings) {
        return key.in((stream.standIn() != null ? stream : resolver.stream(stream, settings)).properties())
                .or(() -> settings.get(key));
    }

    /** Called once before a job first reads a stream. The directory is the stream's own for the job's whole life. */
    public void prepare(Definition.Stream stream, Settings settings, String directory) {
        access(stream, settings)
                .ifPresent(access -> Access.attempt(
                        "read", stream.name(), () -> access.scan().prepare(directory)));
    }

    public Feed feed(Definition.Stream stream, Settings settings, String directory) {
        if (stream.standIn() != null) {
            return access(stream, settings).orElseThrow().scan().feed(directory);
        }
        Definition.Stream resolved = resolver.stream(stream, settings);
        return connectors.ofStream(resolved).feed(resolved);
    }

    public Decoder.Factory decoder(
            Definition.Stream stream,
            List<Integer> columns,
            Map<Integer, String> timePatterns,
            Settings settings,
            ZoneId zone) {
        if (stream.standIn() != null) {
            return access(stream, settings.in(zone)).orElseThrow().decoder(select(stream, columns));
        }
        Definition.Stream resolved = resolver.stream(stream, settings);
        return connectors.ofStream(resolved).decoder(resolved, columns, timePatterns, zone);
    }

    public Target target(Definition.Stored definition, Settings settings) {
        if (definition.standIn() != null) {
            return access(definition, settings).orElseThrow().target(definition.columns());
        }
        Definition.Stored resolved = definition instanceof Definition.Stream stream
                ? resolver.stream(stream, settings)
                : forWriting((Definition.Table) definition, settings).definition();
        return connectors.of(resolved).target(resolved, settings.values());
    }

    Target upsertTarget(Definition.Table keyed, Settings settings) {
        Definition.Table resolved = forWriting(keyed, settings).definition();
        return ((Connector.ForKeyedTables) connectors.of(resolved)).upsertTarget(resolved, settings.values());
    }

    /** {@code system.stream_errors}, which a job's flush settings do not delay. */
    public Target problems() {
        return target(SystemDatabase.STREAM_ERRORS, Settings.NONE);
    }

    /** One class of each jar that tasks need to read or write these definitions and to call users' functions, for a remote cluster. */
    public List<String> taskLibraries(List<Definition> definitions, Settings settings) {
        List<String> classes = new ArrayList<>(new NamedFunctions(code).taskLibraries());
        List<Definition> used = new ArrayList<>(definitions);
        used.add(SystemDatabase.STREAM_ERRORS);
        for (Definition definition : used) {
            if (definition instanceof Definition.FlinkTable table) {
                classes.addAll(flink.access(table, settings, false).taskLibraries());
            } else if (definition instanceof Definition.Stored stored && stored.standIn() != null) {
                classes.addAll(access(stored, settings).orElseThrow().taskLibraries());
            } else if (definition instanceof Definition.Stored stored) {
                Definition.Stored resolved = resolver.forChecking(stored, settings);
                Connector connector = connectors.of(resolved);
                for (Class<?> type = connector.getClass(); type.getClassLoader() != null; type = type.getSuperclass()) {
                    classes.add(type.getName());
                }
                classes.addAll(connector.taskLibraries(resolved));
            }
        }
        return classes;
    }

    /** Where a new table goes if it names no LOCATION: the warehouse, a server, or the embedded store. */
    public String locate(ObjectName table, TableLayout.Kind kind, Settings settings) {
        return resolver.locations().choose(table, kind, settings);
    }

    /** Whether writing a table changes something other than the home. */
    public boolean isOutsideHome(Definition.Table table) {
        return !Locations.isInHome(table) && !resolver.locations().isMoved(table);
    }

    public void create(Definition.Table table, Settings settings) {
        if (!resolver.locations().isMoved(table)) {
            forWriting(table, settings).create();
        }
    }

    public void drop(Definition.Table table, Settings settings) {
        forWriting(table, settings).drop();
    }

    public ResolvedTable forReading(Definition.Table table, Settings settings) {
        return open(table, resolver.forReading(table, settings), settings);
    }

    public TableWrites writes(Definition.Table table, Settings settings) {
        return new TableWrites(this, table, settings, home, resolver.sandbox());
    }

    /** Writes finite rows. If they fail to come, a table gets none of them. */
    public void insert(Definition.Stored definition, Settings settings, Consumer<Consumer<Batch>> rows) {
        if (definition instanceof Definition.Table table && table.standIn() == null) {
            writes(table, settings).insert(rows);
        } else {
            FiniteWrite.run(target(definition, settings), definition.name(), rows);
        }
    }

    ResolvedTable forWriting(Definition.Table table, Settings settings) {
        return open(table, resolver.forWriting(table, settings), settings);
    }

    private Optional<StandInAccess> access(Definition.Stored definition, Settings settings) {
        return Optional.ofNullable(definition.standIn()).map(standIn -> flink.access(standIn.table(), settings, true));
    }

    private static List<Column> select(Definition definition, List<Integer> columns) {
        return columns.stream().map(definition.columns()::get).toList();
    }

    private ResolvedTable open(Definition.Table declared, Definition.Table resolved, Settings settings) {
        ResolvedTable table = new ResolvedTable(connectors.ofTable(resolved), resolved, settings.zone());
        if (declared.layout().kind().isKeyed() && resolver.locations().isMoved(declared)) {
            // It was created on a server, outside the sandbox, so its stand-in may not exist yet.
            table.create();
        }
        return table;
    }
}
