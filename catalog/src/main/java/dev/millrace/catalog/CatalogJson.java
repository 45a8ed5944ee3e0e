package dev.millrace.catalog;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.DataType;
import java.io.UncheckedIOException;

/**
 * The JSON form of definitions and jobs. Fields are named after the records' components, so renaming one is a change of
 * the catalog's version; a stored sample in the tests guards that.
 */
final class CatalogJson {
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .addMixIn(Definition.class, DefinitionKinds.class)
            .addMixIn(Definition.Stored.class, NeverStandsIn.class)
            .addMixIn(DataType.class, TypeKinds.class)
            .addMixIn(RowFormat.class, FormatKinds.class);

    private CatalogJson() {}

    static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T read(String json, Class<T> type) throws JsonProcessingException {
        return MAPPER.readValue(json, type);
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "stream", value = Definition.Stream.class),
        @JsonSubTypes.Type(name = "table", value = Definition.Table.class),
        @JsonSubTypes.Type(name = "derived stream", value = Definition.DerivedStream.class),
        @JsonSubTypes.Type(name = "flink table", value = Definition.FlinkTable.class),
        @JsonSubTypes.Type(name = "flink view", value = Definition.FlinkView.class)
    })
    private interface DefinitionKinds {}

    @JsonIgnoreProperties("standIn")
    private interface NeverStandsIn {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "simple", value = DataType.Simple.class),
        @JsonSubTypes.Type(name = "decimal", value = DataType.Decimal.class),
        @JsonSubTypes.Type(name = "array", value = DataType.ArrayOf.class),
        @JsonSubTypes.Type(name = "map", value = DataType.MapOf.class),
        @JsonSubTypes.Type(name = "struct", value = DataType.StructOf.class)
    })
    private interface TypeKinds {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "unspecified", value = RowFormat.Unspecified.class),
        @JsonSubTypes.Type(name = "delimited", value = RowFormat.Delimited.class),
        @JsonSubTypes.Type(name = "serde", value = RowFormat.SerDe.class)
    })
    private interface FormatKinds {}
}
