package dev.millrace.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.millrace.core.type.Column;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON object for each row. Its keys name the columns, in any letter case. */
record JsonLayout() implements Layout {
    private static final int MAX_DEPTH = 1000;
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(RowCutter.MAX_ROW_BYTES)
                    .build())
            .build();

    @Override
    public Splitter splitter(List<Column> columns, List<Integer> wanted) {
        return new JsonSplitter(columns, wanted);
    }

    @Override
    public NestedReader nestedReader(Scalars scalars) {
        return new JsonNestedReader(scalars);
    }

    @Override
    public RowWriter writer(List<Column> columns, boolean lines) {
        return new JsonWriter(columns);
    }

    @Override
    public byte @Nullable [] fieldDelimiter() {
        return null;
    }

    @Override
    public RowCutter.Edges edges() {
        return new JsonRows(true);
    }

    static JsonParser parser(Text text) throws IOException {
        return PARSERS.createParser(text.bytes(), text.start(), text.length());
    }

    /** Appends the current value and moves to its end: a string's characters, or any other value's own JSON text. */
    static void appendValue(JsonParser parser, Text source, ByteBuilder out) throws IOException {
        if (parser.currentToken().isStructStart()) {
            int start = source.start() + (int) parser.currentTokenLocation().getByteOffset();
            int end = source.start()
                    + (int) parser.skipChildren().currentLocation().getByteOffset();
            out.append(source.bytes(), start, end);
        } else {
            char[] characters = parser.getTextCharacters();
            Utf8.append(characters, parser.getTextOffset(), parser.getTextOffset() + parser.getTextLength(), out);
        }
    }

    static Misfit malformed(IOException failure) {
        String cause = failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.toString();
        // What follows these marks speaks of the parser's own settings.
        String told = cause.split(" \\(start marker| \\(for |, from `|: enable `", 2)[0];
        return new Misfit(
                failure instanceof StreamConstraintsException
                        ? "JSON past a limit: " + told + ")"
                        : "not JSON: " + told);
    }
}
