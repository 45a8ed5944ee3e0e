package dev.millrace.expression.library;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.ValueText;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value copied out of a JSON document, with Hive's rules for the steps of a path that lead to several places.
 *
 * @param token its first
 * @param text a string without its quotes, or anything else without its white space. Numbers keep their spelling
 */
record JsonValue(JsonToken token, Text text) {
    private static final int MAX_DEPTH = 1000;
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            // The document is in memory already, so its strings need no limit of their own.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .enable(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
            .build();

    static JsonParser parser(Text json) throws IOException {
        return FACTORY.createParser(json.bytes(), json.start(), json.length());
    }

    /** Takes the parser from a value's first token to its last. */
    static JsonValue read(JsonParser parser) throws IOException {
        JsonToken first = parser.currentToken();
        if (!first.isStructStart()) {
            return new JsonValue(first, Text.of(parser.getText()));
        }
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    out.writeNumber(parser.getText());
                } else {
                    out.copyCurrentEvent(parser);
                }
            } while (!out.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return new JsonValue(first, Text.of(text.toString()));
    }

    /** What some steps lead to. Where a run of indexes reaches several values, they make an array. */
    @Nullable
    Text follow(List<JsonPath.Step> steps) throws IOException {
        List<JsonValue> reached = List.of(this);
        for (JsonPath.Step step : steps) {
            String field = step.field();
            if (reached.isEmpty()) {
                return null;
            }
            reached = field != null ? asOne(reached).field(field) : elementsOf(reached, step.index());
        }
        JsonValue found = reached.isEmpty() ? null : asOne(reached);
        return found == null || found.token == JsonToken.VALUE_NULL ? null : found.text;
    }

    /** One value or none. The field of an array is an array of that of each element, in which arrays are spread. */
    private List<JsonValue> field(String name) throws IOException {
        if (token != JsonToken.START_ARRAY) {
            return member(name);
        }
        List<JsonValue> found = new ArrayList<>();
        for (JsonValue element : elements()) {
            for (JsonValue value : element.member(name)) {
                found.addAll(value.token == JsonToken.START_ARRAY ? value.elements() : List.of(value));
            }
        }
        return found.isEmpty() ? found : List.of(array(found));
    }

    private List<JsonValue> member(String name) throws IOException {
        List<JsonValue> found = List.of();
        if (token == JsonToken.START_OBJECT) {
            try (JsonParser parser = parser(text)) {
                parser.nextToken();
                for (String next = parser.nextFieldName(); next != null; next = parser.nextFieldName()) {
                    boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
                    if (next.equals(name)) {
                        found = isNull ? List.of() : List.of(read(parser));
                    }
                    parser.skipChildren();
                }
            }
        }
        return found;
    }

    private List<JsonValue> elements() throws IOException {
        List<JsonValue> elements = new ArrayList<>();
        if (token == JsonToken.START_ARRAY) {
            try (JsonParser parser = parser(text)) {
                parser.nextToken();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(read(parser));
                }
            }
        }
        return elements;
    }

    private static List<JsonValue> elementsOf(List<JsonValue> arrays, int index) throws IOException {
        List<JsonValue> found = new ArrayList<>();
        for (JsonValue array : arrays) {
            List<JsonValue> elements = array.elements();
            if (index == JsonPath.EVERY_ELEMENT) {
                found.addAll(elements);
            } else if (index < elements.size()) {
                found.add(elements.get(index));
            }
        }
        return found;
    }

    private static JsonValue asOne(List<JsonValue> values) {
        return values.size() == 1 ? values.get(0) : array(values);
    }

    private static JsonValue array(List<JsonValue> elements) {
        ByteBuilder out = new ByteBuilder();
        for (JsonValue element : elements) {
            out.appendAscii(out.length() == 0 ? '[' : ',');
            if (element.token == JsonToken.VALUE_STRING) {
                ValueText.appendQuoted(element.text.bytes(), element.text.start(), element.text.end(), out);
            } else {
                out.append(element.text);
            }
        }
        out.appendAscii(']');
        return new JsonValue(JsonToken.START_ARRAY, Utf8.text(out));
    }
}
