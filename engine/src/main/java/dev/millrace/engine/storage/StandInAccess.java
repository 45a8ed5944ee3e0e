package dev.millrace.engine.storage;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.FlinkSchema;
import dev.millrace.catalog.StandIn;
import dev.millrace.catalog.TableLayout;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.engine.setting.FlinkKeys;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.flinksql.plan.Connected;
import dev.millrace.flinksql.session.SlipstreamColumns;
import dev.millrace.operator.table.LookupTable;
import dev.millrace.rowdata.FlinkTypes;
import dev.millrace.rowdata.task.ColumnMapping;
import dev.millrace.rowdata.task.ComputingDecoder;
import dev.millrace.rowdata.task.MappedLookup;
import dev.millrace.rowdata.task.MappedTarget;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.RowType;

/** Lets Slipstream read and write a Flink SQL table: as a stream if it never ends, and otherwise as a table. */
final class StandInAccess {
    private final Definition.FlinkTable table;
    private final Connected connected;
    private final SlipstreamColumns columns;
    private final EvaluationContext evaluation;

    StandInAccess(Definition.FlinkTable table, Connected connected, Settings settings) {
        this.table = table;
        this.connected = connected;
        this.columns = new SlipstreamColumns(table, FlinkKeys.forPlanner(settings));
        this.evaluation =
                new EvaluationContext(settings.zone(), connected.table().clock());
    }

    Definition.Stored forReading() {
        TableSource source = source();
        if (source.changes().hasKinds()) {
            throw new MillraceException(
                    "a Slipstream query cannot read " + table.name() + ", whose rows are updated and deleted",
                    "Read it in Flink SQL: in a query whose tables were all declared WITH ('connector' = ...).");
        } else if (source.ends()) {
            Optional<Column> key = key().filter(unused -> lookup(source).isPresent());
            return asTable(table.columns(), key);
        }
        Map<String, String> properties = new HashMap<>();
        FlinkSchema.Watermark watermark = table.schema().watermark();
        if (watermark != null) {
            properties.put("timefield", watermark.column());
            Optional.ofNullable(watermark.delayMillis())
                    .ifPresent(delay -> properties.put(SettingKeys.WATERMARK_DELAY.key(), delay.toString()));
        }
        return new Definition.Stream(
                table.name(),
                distinct(table.columns()),
                Map.of(),
                RowFormat.UNSPECIFIED,
                properties,
                new StandIn(table, false));
    }

    Definition.Stored forWriting() {
        List<FlinkSchema.Origin> written = List.of(FlinkSchema.Origin.PHYSICAL, FlinkSchema.Origin.METADATA);
        return asTable(
                IntStream.range(0, table.columns().size())
                        .filter(index -> written.contains(
                                table.schema().fields().get(index).origin()))
                        .mapToObj(table.columns()::get)
                        .toList(),
                key());
    }

    /** It reads every column, since a job asks for a stream's feed before it says which columns it wants. */
    TableSource.Scan scan() {
        return source().scan(physical(), columns.readMetadata(), OptionalLong.empty());
    }

    Decoder.Factory decoder(List<Column> wanted) {
        List<BatchFunction> steps = columns.reading(source().metadata(), wanted);
        Decoder.Factory decoder = scan().decoder();
        for (BatchFunction step : steps) {
            decoder = new ComputingDecoder(decoder, step, evaluation);
        }
        return decoder;
    }

    /** It connects, to see that the table can be asked. */
    LookupTable lookup(List<Column> wanted) {
        LookupTable physical = lookup(source()).orElseThrow();
        physical.lookup().verify();
        return new LookupTable(
                new MappedLookup(
                        table.name().toString(), physical.lookup(), columns.reading(Map.of(), wanted), evaluation),
                physical.keysPerRequest(),
                physical.cache());
    }

    /** It may connect, to see that the table can be written. */
    Target target(List<Column> given) {
        TableSink sink = connected.connector().sink(connected.table());
        List<BatchFunction> steps = columns.writing(sink.metadata(), given);
        sink.verify();
        Target target = sink.target(columns.writtenMetadata(), Changes.APPEND);
        for (int step = steps.size() - 1; step >= 0; step--) {
            target = new MappedTarget(steps.get(step), target, evaluation);
        }
        return target;
    }

    List<String> hosts() {
        return connected.connector().hosts(connected.table());
    }

    List<String> taskLibraries() {
        return Stream.concat(
                        Stream.of(
                                        ColumnMapping.class,
                                        FlinkConnector.class,
                                        connected.connector().getClass())
                                .map(Class::getName),
                        connected.connector().taskLibraries(connected.table()).stream())
                .toList();
    }

    private TableSource source() {
        return connected.connector().source(connected.table());
    }

    private Optional<LookupTable> lookup(TableSource source) {
        return source.lookup(connected.table().primaryKey(), physical());
    }

    private List<Integer> physical() {
        return IntStream.range(0, connected.table().columns().getFieldCount())
                .boxed()
                .toList();
    }

    /** Slipstream's keys are one column, and they are looked up as they are. */
    private Optional<Column> key() {
        DeclaredTable declared = connected.table();
        if (declared.primaryKey().size() != 1) {
            return Optional.empty();
        }
        RowType.RowField key =
                declared.columns().getFields().get(declared.primaryKey().get(0));
        Column held = new Column(key.getName().toLowerCase(Locale.ROOT), FlinkTypes.heldAs(key.getType()));
        return Optional.of(held).filter(table.columns()::contains);
    }

    private Definition.Table asTable(List<Column> seen, Optional<Column> key) {
        return new Definition.Table(
                table.name(),
                Stream.concat(key.stream(), distinct(seen).stream()).distinct().toList(),
                Map.of(),
                RowFormat.UNSPECIFIED,
                Map.of(),
                "",
                true,
                TableLayout.TEXT,
                new StandIn(table, key.isPresent()));
    }

    private List<Column> distinct(List<Column> seen) {
        Set<String> names = new HashSet<>();
        for (Column column : table.columns()) {
            if (!names.add(column.name())) {
                throw new MillraceException(
                        "Slipstream ignores letter case, so it cannot tell apart the columns " + column.name() + " of "
                                + table.name(),
                        "Rename one of them, or use the table in Flink SQL.");
            }
        }
        return seen;
    }
}
