package dev.millrace.flinkformat;

import dev.millrace.core.error.MillraceException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.csv.CsvFormatFactory;
import org.apache.flink.formats.json.JsonFormatFactory;
import org.apache.flink.formats.json.JsonParserRowDataDeserializationSchema;
import org.apache.flink.formats.json.canal.CanalJsonFormatFactory;
import org.apache.flink.formats.json.debezium.DebeziumJsonFormatFactory;
import org.apache.flink.formats.raw.RawFormatFactory;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.RowKind;

/** Has Flink's factory of a format check its options and make its schemas, ready for use. None needs a context. */
final class Schemas {
    private final String identifier;
    private final Configuration options;
    private final DeserializationFormatFactory factory;

    Schemas(String identifier, Configuration options) {
        this.identifier = identifier;
        this.options = options;
        this.factory = switch (identifier) {
            case "csv" -> new CsvFormatFactory();
            case "json" -> new JsonFormatFactory();
            case "raw" -> new RawFormatFactory();
            case "debezium-json" -> new DebeziumJsonFormatFactory();
            case "canal-json" -> new CanalJsonFormatFactory();
            default ->
                throw new MillraceException(
                        "there is no format '" + identifier + "'", "Use csv, json, raw, debezium-json or canal-json.");
        };
    }

    List<String> optionNames() {
        return factory.optionalOptions().stream().map(ConfigOption::key).toList();
    }

    boolean onlyInserts() {
        return decoding().getChangelogMode().containsOnly(RowKind.INSERT);
    }

    Map<String, LogicalType> metadata() {
        Map<String, LogicalType> types = new LinkedHashMap<>();
        decoding().listReadableMetadata().forEach((key, type) -> types.put(key, type.getLogicalType()));
        return types;
    }

    /** Its rows have every column, then the metadata. */
    DeserializationSchema<RowData> deserializer(RowType columns, List<String> metadata) {
        DecodingFormat<DeserializationSchema<RowData>> format = decoding();
        return checked(() -> {
            if (!metadata.isEmpty()) {
                format.applyReadableMetadata(metadata);
            }
            DeserializationSchema<RowData> schema =
                    format.createRuntimeDecoder(new InternalTypes(), TypeConversions.fromLogicalToDataType(columns));
            if (schema instanceof JsonParserRowDataDeserializationSchema) {
                schema = new EndingJsonSchema(columns, options);
            }
            schema.open(null);
            return schema;
        });
    }

    SerializationSchema<RowData> serializer(RowType columns) {
        return checked(() -> {
            SerializationSchema<RowData> schema = ((SerializationFormatFactory) factory)
                    .createEncodingFormat(null, options)
                    .createRuntimeEncoder(null, TypeConversions.fromLogicalToDataType(columns));
            schema.open(null);
            return schema;
        });
    }

    /** The messages of a failure and its causes, each without the position that a parser adds on a second line. */
    static String reason(Throwable failure) {
        List<String> parts = new ArrayList<>();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = Objects.requireNonNullElse(cause.getMessage(), "")
                    .lines()
                    .findFirst()
                    .orElse("");
            String part = message.endsWith(".") ? message.substring(0, message.length() - 1) : message;
            if (!part.isEmpty() && parts.stream().noneMatch(earlier -> earlier.contains(part))) {
                parts.add(part);
            }
        }
        return parts.isEmpty() ? failure.getClass().getSimpleName() : String.join(": ", parts);
    }

    /** Why a schema failed on a message or row. Its own words only repeat that message or row, so they are left out. */
    static String reasonForRow(Exception failure) {
        return reason(Objects.requireNonNullElse(failure.getCause(), failure));
    }

    private DecodingFormat<DeserializationSchema<RowData>> decoding() {
        return checked(() -> factory.createDecodingFormat(null, options));
    }

    private <T> T checked(Callable<T> call) {
        try {
            return call.call();
        } catch (Exception e) {
            throw new MillraceException("cannot use the '" + identifier + "' format: " + reason(e));
        }
    }

    /** Schemas only keep the type that they are told. */
    private static final class InternalTypes implements DynamicTableSource.Context {
        @Override
        public <T> TypeInformation<T> createTypeInformation(DataType type) {
            return createTypeInformation(type.getLogicalType());
        }

        @Override
        public <T> TypeInformation<T> createTypeInformation(LogicalType type) {
            return InternalTypeInfo.of(type);
        }

        @Override
        public DynamicTableSource.DataStructureConverter createDataStructureConverter(DataType type) {
            throw new UnsupportedOperationException("the formats give Flink's internal values");
        }
    }
}
