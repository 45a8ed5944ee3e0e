package dev.millrace.flinkformat;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.StructVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Words;
import dev.millrace.format.Lines;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Objects that are read as a ROW, and name no field twice. Most objects repeat their keys in order, so each key remembers
 * the one that last followed it, and that is tried before any is looked up.
 */
final class JsonObjects implements JsonColumn {
    /** Keys that are data, such as ids, would otherwise be remembered without end. */
    private static final int MAX_UNDECLARED_KEYS = 1024;

    private static final int TWO_WORDS = 2 * Long.BYTES;

    private final @Nullable JsonColumn[] fields;
    private final List<JsonColumn> wanted;
    private final boolean needsAll;
    private final Map<Text, Key> keys = new HashMap<>();
    private final Key beforeFirst = new Key(Text.of(""), false, null);
    private final Key forgotten = new Key(Text.of(""), false, null);
    private final Nulls nulls = new Nulls();
    private long objects;

    /** Fields of the type NULL are checked as JSON, and no more. */
    JsonObjects(RowType type, Reading reading) {
        fields = new JsonColumn[type.getFieldCount()];
        needsAll = reading.needsAll();
        for (int field = 0; field < fields.length; field++) {
            LogicalType fieldType = type.getTypeAt(field);
            fields[field] = fieldType.is(LogicalTypeRoot.NULL) ? null : JsonColumn.of(fieldType, reading);
            Text name = Text.of(type.getFields().get(field).getName());
            keys.put(name, new Key(name, true, fields[field]));
        }
        wanted = Arrays.stream(fields).filter(Objects::nonNull).toList();
    }

    /** Reads messages that are each one object. */
    StructVector readMessages(Lines lines, BitSet doubtful) {
        scanMessages(lines, doubtful);
        return finish(lines.bytes(), lines.count(), doubtful);
    }

    /** One that is wanted. */
    JsonColumn field(int index) {
        return requireNonNull(fields[index]);
    }

    /** As {@link #readMessages}, but the caller finishes the fields. */
    void scanMessages(Lines lines, BitSet doubtful) {
        JsonText json = new JsonText();
        begin(lines.count());
        for (int message = 0; message < lines.count(); message++) {
            int end = lines.ends()[message];
            int start = json.begin(lines.bytes(), lines.starts()[message], end);
            if (json.afterBlanks(read(json, start, message)) != end) {
                doubtful.set(message);
            }
        }
    }

    @Override
    public void begin(int capacity) {
        nulls.begin(capacity);
        wanted.forEach(field -> field.begin(capacity));
    }

    @Override
    public void grow(int capacity) {
        nulls.grow(capacity);
        wanted.forEach(field -> field.grow(capacity));
    }

    @Override
    public int read(JsonText json, int start, int slot) {
        if (json.at(start) != '{') {
            return JsonText.UNUSUAL;
        }
        nulls.found(slot);
        long object = ++objects;
        int named = 0;
        Key previous = beforeFirst;
        int index = json.afterBlanks(start + 1);
        boolean more = json.at(index) != '}';
        while (more) {
            Key key = previous.next;
            if (key != null && key.isAt(json.bytes(), index)) {
                index = json.afterBlanks(index + key.spelling.length);
            } else {
                int afterKey = json.afterKey(index);
                if (afterKey == JsonText.UNUSUAL) {
                    return afterKey;
                }
                key = find(new Text(json.bytes(), index + 1, afterKey - 1), previous);
                index = json.afterColon(afterKey);
            }
            if (key.declared) {
                if (key.lastObject == object) {
                    return JsonText.UNUSUAL;
                }
                key.lastObject = object;
                named++;
            }
            if (json.isNull(index)) {
                index += Integer.BYTES;
            } else {
                index = key.values == null ? json.afterValue(index) : key.values.read(json, index, slot);
            }
            previous = key;
            index = json.afterBlanks(index);
            more = json.at(index) == ',';
            index = more ? json.afterBlanks(index + 1) : index;
        }
        return json.at(index) == '}' && (!needsAll || named == fields.length) ? index + 1 : JsonText.UNUSUAL;
    }

    @Override
    public StructVector finish(byte[] bytes, int count, BitSet doubtful) {
        @Nullable Vector[] vectors = new Vector[fields.length];
        for (int field = 0; field < fields.length; field++) {
            JsonColumn values = fields[field];
            vectors[field] = values == null ? null : values.finish(bytes, count, doubtful);
        }
        return new StructVector(vectors, nulls.flags(count), count);
    }

    private Key find(Text name, Key previous) {
        Key key = keys.get(name);
        if (key == null) {
            if (keys.size() >= fields.length + MAX_UNDECLARED_KEYS) {
                return forgotten;
            }
            key = new Key(name, false, null);
            keys.put(Text.of(name.toByteArray()), key);
        }
        previous.next = key;
        return key;
    }

    private static final class Key {
        private final boolean declared;
        private final @Nullable JsonColumn values;

        /** With its quotes and colon. */
        private final byte[] spelling;

        private final long firstWord;
        private final long secondWord;
        private final long firstMask;
        private final long secondMask;
        private @Nullable Key next;
        private long lastObject;

        Key(Text name, boolean declared, @Nullable JsonColumn values) {
            this.declared = declared;
            this.values = values;
            spelling = Text.of("\"" + name + "\":").toByteArray();
            firstWord = Words.getPadded(spelling, 0);
            secondWord = Words.getPadded(spelling, Long.BYTES);
            firstMask = mask(spelling.length);
            secondMask = mask(spelling.length - Long.BYTES);
        }

        /** It may look past the message's end, where the next step then fails. */
        boolean isAt(byte[] bytes, int index) {
            int length = spelling.length;
            return index <= bytes.length - Math.max(length, TWO_WORDS)
                    && (Words.get(bytes, index) & firstMask) == firstWord
                    && (Words.get(bytes, index + Long.BYTES) & secondMask) == secondWord
                    && (length <= TWO_WORDS
                            || Arrays.equals(bytes, index + TWO_WORDS, index + length, spelling, TWO_WORDS, length));
        }

        private static long mask(int length) {
            return length >= Long.BYTES ? -1L : ~(-1L << (Byte.SIZE * Math.max(length, 0)));
        }
    }
}
