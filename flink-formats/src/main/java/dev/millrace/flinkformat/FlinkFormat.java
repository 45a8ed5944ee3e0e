package dev.millrace.flinkformat;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Changes;
import dev.millrace.format.Encoder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * One of Flink's formats, with its options. What cannot work is a {@link MillraceException} before any job runs.
 *
 * <pre>{@code
 * FlinkFormat csv = FlinkFormat.of("csv", "csv.", table.options());
 * Decoder.Factory decoder = csv.decoder(table.columns(), List.of(0, 2), List.of());
 * }</pre>
 */
public final class FlinkFormat implements Serializable {
    /** A class of each library that decoders and encoders need in a job's tasks. */
    public static final List<String> LIBRARIES = List.of(
            "dev.millrace.flinkformat.FlinkFormat",
            "dev.millrace.rowdata.BatchRow",
            "org.apache.flink.formats.csv.CsvFormatFactory",
            "org.apache.flink.formats.json.JsonFormatFactory");

    private static final long serialVersionUID = 1;

    private final String identifier;
    private final String prefix;
    private final Map<String, String> options = new HashMap<>();

    private FlinkFormat(String identifier, String prefix, Map<String, String> tableOptions) {
        this.identifier = identifier;
        this.prefix = prefix;
        tableOptions.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                options.put(key.substring(prefix.length()), value);
            }
        });
    }

    /** {@code prefix} begins the names of the format's own options among the table's, as {@code value.csv.} does. */
    public static FlinkFormat of(String identifier, String prefix, Map<String, String> tableOptions) {
        FlinkFormat format = new FlinkFormat(identifier, prefix, tableOptions);
        format.changes();
        return format;
    }

    /** The columns for a decoder, of which some have other types, in which the fields that are not wanted are NULL. */
    public static RowType narrowed(RowType columns, Map<String, LogicalType> types) {
        return new RowType(columns.getFields().stream()
                .map(field ->
                        new RowType.RowField(field.getName(), types.getOrDefault(field.getName(), field.getType())))
                .toList());
    }

    public String identifier() {
        return identifier;
    }

    /** The full name of every option that it has. */
    public Set<String> optionNames() {
        return schemas().optionNames().stream().map(name -> prefix + name).collect(Collectors.toSet());
    }

    /** What its messages do to a table, whether they are read or written. */
    public Changes changes() {
        return schemas().onlyInserts() ? Changes.APPEND : Changes.RETRACT;
    }

    /** What can be read from its messages besides columns. */
    public Map<String, LogicalType> metadata() {
        return schemas().metadata();
    }

    /**
     * Gives the wanted columns, then the metadata, then kinds unless it only appends. A message that Flink would fail on
     * is set aside, but the values of columns that are not wanted are not judged. Neither are the fields of a ROW that
     * have the type NULL, which they then hold.
     */
    public RowDecoder.Factory decoder(RowType columns, List<Integer> wanted, List<String> metadata) {
        schemas().deserializer(UnwantedFields.asText(columns), metadata);
        List<Integer> wantedCopy = List.copyOf(wanted);
        List<String> metadataCopy = List.copyOf(metadata);
        return () -> createDecoder(columns, wantedCopy, metadataCopy);
    }

    /**
     * Takes batches of exactly these columns, with or without kinds after them, and appends a message with no line end.
     * A row that Flink would fail on is set aside.
     */
    public Encoder.Factory encoder(RowType columns) {
        schemas().serializer(columns);
        return () -> new SchemaEncoder(schemas().serializer(columns), columns, plainWriter(columns));
    }

    private RowDecoder createDecoder(RowType columns, List<Integer> wanted, List<String> metadata) {
        boolean raw = identifier.equals("raw");
        Schemas schemas = schemas();
        List<LogicalType> types = new ArrayList<>();
        List<Integer> positions = new ArrayList<>(wanted);
        wanted.forEach(column -> types.add(columns.getTypeAt(column)));
        for (int index = 0; index < metadata.size(); index++) {
            types.add(requireNonNull(schemas.metadata().get(metadata.get(index))));
            positions.add(columns.getFieldCount() + index);
        }
        RowType read = raw ? columns : UnwantedFields.allBut(wanted, columns);
        SchemaDecoder flink = new SchemaDecoder(
                schemas.deserializer(UnwantedFields.asText(read), metadata),
                identifier.endsWith("json"),
                types,
                positions,
                changes().hasKinds(),
                new Complaints(identifier, columns, PlainJsonWriter.timeSeparator(Configuration.fromMap(options))));
        if (!raw) {
            return new TextDecoder(flink, metadata.isEmpty() ? plainReader(read, wanted) : null);
        }
        boolean unchanged = RawDecoder.keepsBytes(columns.getTypeAt(0), Configuration.fromMap(options));
        return new RawDecoder(flink, unchanged, wanted.size());
    }

    /** Null if the options or types leave every message to Flink. Columns that are not wanted have the type NULL. */
    @Nullable
    PlainReader plainReader(RowType columns, List<Integer> wanted) {
        Configuration configuration = Configuration.fromMap(options);
        if (identifier.equals("csv")) {
            return PlainCsvReader.of(configuration, columns, wanted);
        } else if (!wanted.stream().map(columns::getTypeAt).allMatch(JsonColumn::takes)) {
            return null;
        }
        return switch (identifier) {
            case "json" ->
                new PlainJsonReader(new JsonObjects(columns, JsonColumn.Reading.ofJson(configuration)), wanted);
            case "debezium-json" -> new PlainDebeziumReader(configuration, columns, wanted);
            case "canal-json" -> new PlainCanalReader(configuration, columns, wanted);
            default -> null;
        };
    }

    private @Nullable PlainWriter plainWriter(RowType columns) {
        Configuration configuration = Configuration.fromMap(options);
        List<LogicalType> types = columns.getChildren();
        return switch (identifier) {
            case "csv" -> types.stream().allMatch(PlainType::takes) ? PlainCsvWriter.of(configuration, columns) : null;
            case "json" ->
                types.stream().allMatch(JsonColumn::takes) ? new PlainJsonWriter(configuration, columns) : null;
            default -> null;
        };
    }

    private Schemas schemas() {
        return new Schemas(identifier, Configuration.fromMap(options));
    }
}
