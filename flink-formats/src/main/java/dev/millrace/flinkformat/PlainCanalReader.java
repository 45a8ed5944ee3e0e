package dev.millrace.flinkformat;

import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.StructVector;
import dev.millrace.core.value.Text;
import dev.millrace.format.Lines;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.json.canal.CanalJsonFormatOptions;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.jspecify.annotations.Nullable;

/** Reads Canal's inserts, updates and deletes of the tables that are included. */
final class PlainCanalReader implements PlainReader {
    private static final String[] FIELDS = {"data", "old", "type", "database", "table"};
    private static final Text INSERT = Text.of("INSERT");
    private static final Text UPDATE = Text.of("UPDATE");
    private static final Text DELETE = Text.of("DELETE");

    private final JsonObjects messages;
    private final JsonCollections data;
    private final JsonCollections old;
    private final Predicate<@Nullable Object> includesDatabase;
    private final Predicate<@Nullable Object> includesTable;
    private final List<Integer> wanted;

    /** The position among the wanted columns of each one's name. */
    private final Map<Text, Integer> positions = new HashMap<>();

    PlainCanalReader(Configuration options, RowType columns, List<Integer> wanted) {
        LogicalType rows = new ArrayType(columns);
        LogicalType text = VarCharType.STRING_TYPE;
        messages = new JsonObjects(
                RowType.of(new LogicalType[] {rows, rows, text, text, text}, FIELDS),
                JsonColumn.Reading.ofChanges(options));
        data = (JsonCollections) messages.field(0);
        old = (JsonCollections) messages.field(1);
        includesDatabase = matching(options.get(CanalJsonFormatOptions.DATABASE_INCLUDE));
        includesTable = matching(options.get(CanalJsonFormatOptions.TABLE_INCLUDE));
        this.wanted = wanted;
        wanted.forEach(column -> positions.put(Text.of(columns.getFieldNames().get(column)), positions.size()));
    }

    @Override
    public Rows read(Lines lines, BitSet doubtful) {
        messages.scanMessages(lines, doubtful);
        int count = lines.count();
        StructVector newRows = (StructVector) data.finishElements(lines.bytes(), count, doubtful);
        StructVector oldRows = (StructVector) old.finishElements(lines.bytes(), count, doubtful);
        BytesVector types = (BytesVector) messages.field(2).finish(lines.bytes(), count, doubtful);
        BytesVector databases = (BytesVector) messages.field(3).finish(lines.bytes(), count, doubtful);
        BytesVector tables = (BytesVector) messages.field(4).finish(lines.bytes(), count, doubtful);
        ChangeList changes = new ChangeList(count, oldRows.size() + newRows.size());
        for (int message = 0; message < count; message++) {
            boolean sure = !doubtful.get(message)
                    && hasRows(data, newRows, message)
                    && includesDatabase.test(databases.boxed(message))
                    && includesTable.test(tables.boxed(message))
                    && add(types.get(message), message, lines.bytes(), oldRows, changes);
            doubtful.set(message, !sure);
            changes.endMessage(message);
        }
        return changes.of(PlainJsonReader.columns(oldRows, wanted), PlainJsonReader.columns(newRows, wanted));
    }

    private boolean add(Text type, int message, byte[] bytes, StructVector oldRows, ChangeList changes) {
        int first = oldRows.size() + data.first(message);
        int rows = data.size(message);
        if (type.equals(INSERT) || type.equals(DELETE)) {
            for (int row = 0; row < rows; row++) {
                changes.add(type.equals(INSERT) ? Changes.INSERT : Changes.DELETE, first + row);
            }
            return true;
        }
        BitSet unchanged = type.equals(UPDATE) && old.size(message) == rows && hasRows(old, oldRows, message)
                ? unnamed(old.text(bytes, message), rows)
                : null;
        for (int row = 0; unchanged != null && row < rows; row++) {
            changes.addUpdate(old.first(message) + row, first + row, unchanged);
        }
        return unchanged != null;
    }

    /**
     * The wanted columns that no old row of a message names, which Flink takes from the new rows. Null if the rows hold
     * objects, in which it looks for names too.
     */
    private @Nullable BitSet unnamed(Text oldRows, int rows) {
        BitSet columns = new BitSet();
        columns.set(0, wanted.size());
        JsonText json = new JsonText();
        int objects = 0;
        int index = json.begin(oldRows.bytes(), oldRows.start(), oldRows.end());
        while (index < oldRows.end()) {
            objects += json.at(index) == '{' ? 1 : 0;
            int after = json.at(index) == '"' ? json.afterString(index) : index + 1;
            if (json.at(index) == '"' && json.at(json.afterBlanks(after)) == ':') {
                columns.clear(positions.getOrDefault(new Text(oldRows.bytes(), index + 1, after - 1), wanted.size()));
            }
            index = after;
        }
        return objects == rows ? columns : null;
    }

    private static boolean hasRows(JsonCollections arrays, StructVector rows, int message) {
        for (int row = 0; row < arrays.size(message); row++) {
            if (rows.isNull(arrays.first(message) + row)) {
                return false;
            }
        }
        return arrays.size(message) > 0;
    }

    private static Predicate<@Nullable Object> matching(@Nullable String regex) {
        if (regex == null) {
            return name -> true;
        }
        Predicate<String> matches = Pattern.compile(regex).asMatchPredicate();
        return name -> name != null && matches.test(name.toString());
    }
}
