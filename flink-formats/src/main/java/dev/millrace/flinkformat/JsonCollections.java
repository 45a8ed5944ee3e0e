package dev.millrace.flinkformat;

import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.ObjectVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.Text;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Arrays, or objects that are read as a MAP. The elements of them all are one column, and so are the keys. */
final class JsonCollections implements JsonColumn {
    private final @Nullable JsonColumn keys;
    private final JsonColumn elements;
    private final List<JsonColumn> parts;
    private final Nulls nulls = new Nulls();
    private int[] firsts = {};
    private int[] ends = {};
    private int[] textStarts = {};
    private int[] textEnds = {};
    private int elementCount;
    private int elementCapacity;

    JsonCollections(LogicalType type, Reading reading) {
        List<LogicalType> children = type.getChildren();
        keys = type.is(LogicalTypeRoot.MAP) ? JsonColumn.of(children.get(0), reading) : null;
        elements = JsonColumn.of(children.get(children.size() - 1), reading);
        parts = keys == null ? List.of(elements) : List.of(keys, elements);
    }

    @Override
    public void begin(int capacity) {
        nulls.begin(capacity);
        firsts = new int[capacity];
        ends = new int[capacity];
        textStarts = new int[capacity];
        textEnds = new int[capacity];
        elementCapacity = Math.max(capacity, 1);
        elementCount = 0;
        parts.forEach(part -> part.begin(elementCapacity));
    }

    @Override
    public void grow(int capacity) {
        nulls.grow(capacity);
        firsts = Arrays.copyOf(firsts, capacity);
        ends = Arrays.copyOf(ends, capacity);
        textStarts = Arrays.copyOf(textStarts, capacity);
        textEnds = Arrays.copyOf(textEnds, capacity);
    }

    @Override
    public int read(JsonText json, int start, int slot) {
        if (json.at(start) != (keys == null ? '[' : '{')) {
            return JsonText.UNUSUAL;
        }
        char closing = keys == null ? ']' : '}';
        nulls.found(slot);
        firsts[slot] = elementCount;
        int index = json.afterBlanks(start + 1);
        boolean more = json.at(index) != closing;
        while (more) {
            index = json.afterBlanks(readElement(json, index));
            more = json.at(index) == ',';
            index = more ? json.afterBlanks(index + 1) : index;
        }
        ends[slot] = elementCount;
        textStarts[slot] = start;
        textEnds[slot] = index + 1;
        return json.at(index) == closing ? index + 1 : JsonText.UNUSUAL;
    }

    @Override
    public Vector finish(byte[] bytes, int count, BitSet doubtful) {
        BytesVector names = keys == null ? null : (BytesVector) finish(keys, bytes, count, doubtful);
        Vector values = finishElements(bytes, count, doubtful);
        @Nullable Object[] boxes = new Object[firsts.length];
        ObjectVector collections = new ObjectVector(boxes, nulls.flags(count), count);
        for (int slot = 0; slot < count; slot++) {
            if (!collections.isNull(slot)) {
                boxes[slot] = names == null ? list(values, slot) : map(names, values, slot);
            }
        }
        return collections;
    }

    /** As {@link #finish}, but gives the elements of all the slots, one after another. */
    Vector finishElements(byte[] bytes, int count, BitSet doubtful) {
        return finish(elements, bytes, count, doubtful);
    }

    /** Where a slot's elements begin among them all. */
    int first(int slot) {
        return firsts[slot];
    }

    int size(int slot) {
        return ends[slot] - firsts[slot];
    }

    Text text(byte[] bytes, int slot) {
        return new Text(bytes, textStarts[slot], textEnds[slot]);
    }

    private Vector finish(JsonColumn part, byte[] bytes, int count, BitSet doubtful) {
        BitSet doubtfulElements = new BitSet();
        Vector values = part.finish(bytes, elementCount, doubtfulElements);
        int nextDoubtful = doubtfulElements.nextSetBit(0);
        for (int slot = 0; slot < count && nextDoubtful >= 0; slot++) {
            if (nextDoubtful < ends[slot]) {
                doubtful.set(slot);
                nextDoubtful = doubtfulElements.nextSetBit(ends[slot]);
            }
        }
        return values;
    }

    private int readElement(JsonText json, int start) {
        if (elementCount == elementCapacity) {
            elementCapacity *= 2;
            parts.forEach(part -> part.grow(elementCapacity));
        }
        int index = start;
        if (keys != null) {
            if (json.afterKey(start) == JsonText.UNUSUAL) {
                return JsonText.UNUSUAL;
            }
            index = json.afterColon(keys.read(json, start, elementCount));
        }
        int element = elementCount++;
        return json.isNull(index) ? index + Integer.BYTES : elements.read(json, index, element);
    }

    private List<@Nullable Object> list(Vector values, int slot) {
        @Nullable Object[] boxes = new Object[size(slot)];
        for (int index = 0; index < boxes.length; index++) {
            boxes[index] = values.boxedCopy(firsts[slot] + index);
        }
        return Arrays.asList(boxes);
    }

    /** Users see the order of a map's entries, which in Flink is that of a hash table of its strings. */
    private Map<@Nullable Object, @Nullable Object> map(BytesVector names, Vector values, int slot) {
        Map<StringData, Integer> hashed = new HashMap<>();
        for (int entry = firsts[slot]; entry < ends[slot]; entry++) {
            hashed.put(StringData.fromBytes(names.get(entry).toByteArray()), entry);
        }
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        hashed.values().forEach(entry -> map.put(names.boxedCopy(entry), values.boxedCopy(entry)));
        return map;
    }
}
