package dev.millrace.flinkformat;

import dev.millrace.core.batch.Vector;
import java.util.BitSet;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/**
 * The values at one place in a batch of JSON messages: the messages themselves, a field of theirs, the elements of its
 * arrays, and so on. Each value has a <em>slot</em>, which is NULL unless it is read, and is read at most once.
 */
sealed interface JsonColumn permits JsonIntegers, JsonScalars, JsonObjects, JsonCollections {
    /**
     * How Flink reads a table's JSON.
     *
     * @param needsAll whether a missing field is an error
     * @param throughTree whether it builds a tree first, in which numbers lose their spelling
     */
    record Reading(char timeSeparator, boolean needsAll, boolean throughTree) {
        static Reading ofJson(Configuration options) {
            return new Reading(
                    PlainJsonWriter.timeSeparator(options),
                    options.get(JsonFormatOptions.FAIL_ON_MISSING_FIELD),
                    !options.get(JsonFormatOptions.DECODE_JSON_PARSER_ENABLED));
        }

        static Reading ofChanges(Configuration options) {
            return new Reading(PlainJsonWriter.timeSeparator(options), false, true);
        }
    }

    /** Whether the plain path reads and writes the type. A field of the type NULL is one that is not wanted. */
    static boolean takes(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case ROW -> type.getChildren().stream().allMatch(field -> field.is(LogicalTypeRoot.NULL) || takes(field));
            case ARRAY -> takes(type.getChildren().get(0));
            case MAP ->
                type.getChildren().get(0).is(LogicalTypeFamily.CHARACTER_STRING)
                        && takes(type.getChildren().get(1));
            default -> PlainType.takes(type);
        };
    }

    static JsonColumn of(LogicalType type, Reading reading) {
        return switch (type.getTypeRoot()) {
            case ROW -> new JsonObjects((RowType) type, reading);
            case ARRAY, MAP -> new JsonCollections(type, reading);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> new JsonIntegers(type);
            default -> new JsonScalars(type, reading);
        };
    }

    /** Begins a batch that has room for so many slots. */
    void begin(int capacity);

    void grow(int capacity);

    /** Reads a value that is not {@code null}, as a step of {@link JsonText}. */
    int read(JsonText json, int start, int slot);

    /** The first {@code count} slots. It marks those that Flink may read otherwise as doubtful. */
    Vector finish(byte[] bytes, int count, BitSet doubtful);
}
