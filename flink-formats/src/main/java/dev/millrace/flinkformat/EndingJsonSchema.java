package dev.millrace.flinkformat;

import java.io.IOException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.JsonFormatOptionsUtil;
import org.apache.flink.formats.json.JsonParserRowDataDeserializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.util.JsonParserDelegate;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Flink's JSON schema, made to end on every message. An array or object where it expects a scalar puts it out of step
 * with the brackets, and it may then wait for ever, past the message's end, for one that closes an ARRAY or a MAP.
 */
final class EndingJsonSchema extends JsonParserRowDataDeserializationSchema {
    /** Each level that it is in may ask for a few tokens past the end, and still come to a result. */
    private static final int MAX_READS_PAST_END = 4 * JsonDepth.LIMIT;

    EndingJsonSchema(RowType columns, Configuration options) {
        super(
                columns,
                InternalTypeInfo.of(columns),
                options.get(JsonFormatOptions.FAIL_ON_MISSING_FIELD),
                options.get(JsonFormatOptions.IGNORE_PARSE_ERRORS),
                JsonFormatOptionsUtil.getTimestampFormat(options));
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        super.open(context);
        objectMapper = objectMapper.copyWith(new JsonFactory(objectMapper.getFactory(), null) {
            @Override
            public JsonParser createParser(byte[] message) throws IOException {
                return new EndingParser(super.createParser(message));
            }
        });
        objectMapper.getFactory().setCodec(objectMapper);
    }

    private static final class EndingParser extends JsonParserDelegate {
        private int readsPastEnd;

        EndingParser(JsonParser parser) {
            super(parser);
        }

        @Override
        public @Nullable JsonToken nextToken() throws IOException {
            JsonToken token = delegate.nextToken();
            if (token == null && ++readsPastEnd > MAX_READS_PAST_END) {
                throw new IOException("it has an array or an object where its column has a scalar");
            }
            return token;
        }
    }
}
