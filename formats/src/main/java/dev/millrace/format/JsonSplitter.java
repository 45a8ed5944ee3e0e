package dev.millrace.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.type.Column;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds each column's value in a JSON object. An absent key is an ordinary NULL, but an object that has none of the
 * columns is {@code short}. Of a key that is given twice, the last value counts.
 */
final class JsonSplitter extends CopyingSplitter {
    private static final int MAX_KNOWN_KEYS = 4096;

    private final Map<String, Key> knownKeys = new HashMap<>();
    private final Map<String, Integer> columnsByName = new HashMap<>();
    private final Map<String, Integer> columnsByLooseName = new HashMap<>();
    private final List<Column> columns;
    private final BitSet present = new BitSet();
    /** The row's keys that name no column, but resemble one that is wanted. */
    private final List<Key> nearMisses = new ArrayList<>();

    private final PlainJson plain = new PlainJson();
    private final JsonGaps gaps = new JsonGaps();
    /** The key in each of the gaps. */
    private final @Nullable Key[] lastKeys = new Key[PlainJson.MAX_MEMBERS];

    /** A key, the column that it names, if any, and otherwise a wanted one that it resembles. */
    private record Key(
            Text name, @Nullable Integer column, @Nullable Integer resembled) {}

    JsonSplitter(List<Column> columns, List<Integer> wanted) {
        super(columns.size(), wanted);
        this.columns = columns;
        for (int column = 0; column < columns.size(); column++) {
            columnsByName.put(columns.get(column).name(), column);
        }
        wanted.forEach(column ->
                columnsByLooseName.put(LooseNames.of(columns.get(column).name()), column));
    }

    @Override
    void splitRow(Text line, int row, ByteBuilder copies, Findings findings) throws Misfit {
        if (!Utf8.isValid(line.bytes(), line.start(), line.end())) {
            throw new Misfit(Scalars.WRONG_ENCODING);
        }
        present.clear();
        nearMisses.clear();
        int members = plain.scanBetween(gaps, line);
        if (members == 0) {
            members = scanWithKeys(line);
        }
        if (members > 0) {
            splitPlain(members, row, copies, findings);
        } else {
            parse(line, row, copies, findings);
        }
        for (int column = present.nextClearBit(0); column < fields.width(); column = present.nextClearBit(column + 1)) {
            fields.setNull(row, column);
        }
        for (int index = 0; index < nearMisses.size(); index++) {
            Key key = nearMisses.get(index);
            int column = requireNonNull(key.resembled());
            if (!present.get(column)) {
                findings.overrule(
                        row,
                        ProblemKind.SHORT,
                        "column " + columns.get(column).name() + " has no value, and the key '" + key.name()
                                + "' names no column; spell the column as the key is spelled");
            }
        }
    }

    private void splitPlain(int members, int row, ByteBuilder copies, Findings findings) {
        int named = 0;
        for (int member = 0; member < members; member++) {
            Integer column = take(requireNonNull(lastKeys[member]));
            named += column == null ? 0 : 1;
            if (column != null && fields.isWanted(column)) {
                int start = copies.length();
                plain.appendValue(member, copies);
                fields.set(row, column, start, copies.length());
                present.set(column, !plain.isNull(member));
            }
        }
        noteKeys(row, named > 0, named < members, findings);
    }

    private int scanWithKeys(Text line) {
        int members = plain.scan(line);
        for (int member = 0; member < members; member++) {
            Text name = plain.key(member);
            Key key = lastKeys[member];
            if (key == null || !key.name().equals(name)) {
                lastKeys[member] = keyOf(name.toString());
            }
        }
        if (members > 0) {
            plain.noteGaps(line, gaps);
        }
        return members;
    }

    private @Nullable Integer columnOf(String name) {
        Integer exact = columnsByName.get(name);
        return exact != null ? exact : take(keyOf(name));
    }

    private @Nullable Integer take(Key key) {
        if (key.resembled() != null) {
            nearMisses.add(key);
        }
        return key.column();
    }

    private Key keyOf(String name) {
        Key key = knownKeys.get(name);
        if (key == null) {
            Integer column = columnsByName.get(name);
            column = column != null
                    ? column
                    : columnsByName.get(Spellings.inAscii(name).toLowerCase(Locale.ROOT));
            // A mark before the name, as in _id or @type, sets a key apart on purpose.
            boolean mayResemble = column == null && !name.isEmpty() && Character.isLetter(name.charAt(0));
            key = new Key(Text.of(name), column, mayResemble ? columnsByLooseName.get(LooseNames.of(name)) : null);
            if (knownKeys.size() < MAX_KNOWN_KEYS && name.length() <= Spellings.MAX_BYTES) {
                knownKeys.put(name, key);
            }
        }
        return key;
    }

    private void parse(Text line, int row, ByteBuilder copies, Findings findings) throws Misfit {
        try (JsonParser parser = JsonLayout.parser(line)) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                findings.skip(row);
            } else if (first == JsonToken.START_OBJECT) {
                splitObject(parser, line, row, copies, findings);
            } else if (first == JsonToken.START_ARRAY) {
                throw new Misfit("a JSON array, where each row is one object; send its objects one by one,"
                        + " as produce and --input do with --rows json");
            } else {
                throw new Misfit("not a JSON object; each row is one object");
            }
        } catch (IOException e) {
            throw JsonLayout.malformed(e);
        }
    }

    private void splitObject(JsonParser parser, Text line, int row, ByteBuilder copies, Findings findings)
            throws IOException, Misfit {
        boolean hasColumn = false;
        boolean hasExtra = false;
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            Integer column = columnOf(key);
            boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
            hasColumn |= column != null;
            hasExtra |= column == null;
            if (column != null && fields.isWanted(column)) {
                int start = copies.length();
                JsonLayout.appendValue(parser, line, copies);
                fields.set(row, column, start, copies.length());
                present.set(column, !isNull);
            } else {
                parser.skipChildren();
            }
        }
        if (parser.nextToken() != null) {
            throw new Misfit("text follows the JSON object; each row is one object");
        }
        noteKeys(row, hasColumn, hasExtra, findings);
    }

    private static void noteKeys(int row, boolean hasColumn, boolean hasExtra, Findings findings) {
        if (!hasColumn) {
            findings.note(row, ProblemKind.SHORT, "no key of the JSON object names a column");
        }
        if (hasExtra) {
            findings.countExtraFields();
        }
    }
}
