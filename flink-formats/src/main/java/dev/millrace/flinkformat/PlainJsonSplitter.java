package dev.millrace.flinkformat;

import dev.millrace.core.value.Text;
import dev.millrace.format.PlainJson;
import dev.millrace.format.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a JSON object that has no escapes, names no column twice, and has a scalar for each wanted column. */
final class PlainJsonSplitter implements PlainReader.Splitter {
    private static final int NO_COLUMN = -1;

    private final List<String> names;
    private final @Nullable PlainColumn[] columns;
    private final boolean needsAll;
    private final PlainJson json = new PlainJson();

    /** The key last seen at each position and its column, since most messages repeat their keys in order. */
    private final @Nullable Text[] lastKeys = new Text[PlainJson.MAX_MEMBERS];

    private final int[] lastColumns = new int[PlainJson.MAX_MEMBERS];

    /** For each column, the number of the last message that named it. */
    private final long[] namedIn;

    private long message;

    PlainJsonSplitter(List<String> names, @Nullable PlainColumn[] columns, boolean needsAll) {
        this.names = names;
        this.columns = columns;
        this.needsAll = needsAll;
        this.namedIn = new long[columns.length];
    }

    @Override
    public boolean split(byte[] bytes, int start, int end, int row) {
        int members = Utf8.isValid(bytes, start, end) ? json.scan(new Text(bytes, start, end)) : 0;
        int named = 0;
        message++;
        for (int member = 0; member < members; member++) {
            int column = columnAt(member);
            if (column != NO_COLUMN) {
                if (namedIn[column] == message || !set(columns[column], member, row)) {
                    return false;
                }
                namedIn[column] = message;
                named++;
            }
        }
        if (named < columns.length) {
            for (int column = 0; column < columns.length; column++) {
                PlainColumn wanted = columns[column];
                if (wanted != null && namedIn[column] != message) {
                    wanted.setNull(row);
                }
            }
        }
        return members > 0 && (named == columns.length || !needsAll);
    }

    private boolean set(@Nullable PlainColumn wanted, int member, int row) {
        if (wanted == null) {
            return true;
        } else if (json.isNull(member)) {
            wanted.setNull(row);
        } else {
            wanted.set(row, json.valueStart(member), json.valueEnd(member));
        }
        return !json.isNested(member);
    }

    private int columnAt(int member) {
        Text key = json.key(member);
        if (!key.equals(lastKeys[member])) {
            lastKeys[member] = Text.of(key.toByteArray());
            lastColumns[member] = names.indexOf(key.toString());
        }
        return lastColumns[member];
    }
}
