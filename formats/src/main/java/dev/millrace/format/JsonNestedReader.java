package dev.millrace.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads an ARRAY from a JSON array, and a MAP or STRUCT from an object. */
final class JsonNestedReader implements Layout.NestedReader {
    private final Scalars scalars;

    /** One for each depth. What they do not take goes to the parser. */
    private final List<PlainJson> scanners = new ArrayList<>();

    JsonNestedReader(Scalars scalars) {
        this.scalars = scalars;
    }

    @Override
    public @Nullable Object read(DataType type, byte[] bytes, int start, int end) throws Misfit {
        return read(type, new Text(bytes, start, end), 0);
    }

    private @Nullable Object read(DataType type, Text source, int depth) throws Misfit {
        if (depth == scanners.size()) {
            scanners.add(new PlainJson());
        }
        PlainJson plain = scanners.get(depth);
        int members = type instanceof DataType.ArrayOf ? plain.scanArray(source) : plain.scan(source);
        if (members == 0) {
            return parse(type, source);
        } else if (type instanceof DataType.ArrayOf array) {
            @Nullable Object[] elements = new Object[members];
            for (int member = 0; member < members; member++) {
                elements[member] = readMember(array.element(), source, member, depth);
            }
            return Arrays.asList(elements);
        } else if (type instanceof DataType.MapOf entries) {
            Map<Object, @Nullable Object> map = new LinkedHashMap<>(2 * members);
            for (int member = 0; member < members; member++) {
                map.put(
                        requireKey(readScalar(entries.key(), plain.key(member))),
                        readMember(entries.value(), source, member, depth));
            }
            return map;
        }
        List<Column> fields = ((DataType.StructOf) type).fields();
        @Nullable Object[] values = new Object[fields.size()];
        for (int member = 0; member < members; member++) {
            int index = indexOf(fields, plain.key(member).toString());
            if (index < values.length) {
                values[index] = readMember(fields.get(index).type(), source, member, depth);
            }
        }
        return Arrays.asList(values);
    }

    private @Nullable Object readMember(DataType type, Text source, int member, int depth) throws Misfit {
        PlainJson plain = scanners.get(depth);
        if (plain.isNull(member)) {
            return null;
        }
        Text value = new Text(source.bytes(), plain.valueStart(member), plain.valueEnd(member));
        return plain.isNested(member) && Scalars.isNested(type)
                ? read(type, value, depth + 1)
                : readScalar(type, value);
    }

    private @Nullable Object parse(DataType type, Text source) throws Misfit {
        try (JsonParser parser = JsonLayout.parser(source)) {
            Object value = parser.nextToken() == null ? null : read(type, parser, source);
            if (parser.nextToken() == null) {
                return value;
            }
        } catch (IOException notJson) {
            // The row was JSON, so this was a string where an array or an object belongs.
        }
        throw Scalars.unreadable(source.bytes(), source.start(), source.end());
    }

    private @Nullable Object read(DataType type, JsonParser parser, Text source) throws IOException, Misfit {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return null;
        } else if (type instanceof DataType.ArrayOf array && token == JsonToken.START_ARRAY) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(array.element(), parser, source));
            }
            return elements;
        } else if (type instanceof DataType.MapOf map && token == JsonToken.START_OBJECT) {
            return readMap(map, parser, source);
        } else if (type instanceof DataType.StructOf struct && token == JsonToken.START_OBJECT) {
            return readStruct(struct.fields(), parser, source);
        }
        ByteBuilder text = new ByteBuilder(0);
        JsonLayout.appendValue(parser, source, text);
        return readScalar(type, new Text(text.bytes(), 0, text.length()));
    }

    private Object readMap(DataType.MapOf type, JsonParser parser, Text source) throws IOException, Misfit {
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            Object key = requireKey(read(type.key(), parser, source));
            parser.nextToken();
            map.put(key, read(type.value(), parser, source));
        }
        return map;
    }

    private Object readStruct(List<Column> fields, JsonParser parser, Text source) throws IOException, Misfit {
        @Nullable Object[] values = new Object[fields.size()];
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            int index = indexOf(fields, key);
            if (index < values.length) {
                values[index] = read(fields.get(index).type(), parser, source);
            } else {
                parser.skipChildren();
            }
        }
        return Arrays.asList(values);
    }

    private @Nullable Object readScalar(DataType type, Text text) throws Misfit {
        if (Scalars.isNested(type)) {
            throw Scalars.unreadable(text.bytes(), text.start(), text.end());
        }
        return scalars.read(type, text.bytes(), text.start(), text.end());
    }

    private static Object requireKey(@Nullable Object key) throws Misfit {
        if (key == null) {
            throw new Misfit("a map's key is blank");
        }
        return key;
    }

    /** The number of fields if none has that name. */
    private static int indexOf(List<Column> fields, String name) {
        int index = 0;
        while (index < fields.size() && !fields.get(index).name().equalsIgnoreCase(name)) {
            index++;
        }
        return index;
    }
}
