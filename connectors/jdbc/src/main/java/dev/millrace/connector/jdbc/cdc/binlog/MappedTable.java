package dev.millrace.connector.jdbc.cdc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connector.jdbc.cdc.row.RowChanges;
import dev.millrace.connector.jdbc.cdc.row.TableReading;
import dev.millrace.connector.jdbc.cdc.schema.ColumnDefinition;
import dev.millrace.connector.jdbc.cdc.schema.FollowedTables;
import dev.millrace.connector.jdbc.cdc.schema.TableName;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.error.MillraceException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the row events of one table, as a table map and the table's definition together describe them. */
final class MappedTable {
    static final int TABLE_ID_BYTES = 6;

    private final TableReading reading;
    private final List<ColumnDefinition> columns;
    private final LoggedColumn[] logged;

    /** Takes the table map's fields after {@link #readName}. */
    MappedTable(Fields map, TableReading reading) {
        this.reading = reading;
        columns = reading.definition().columns();
        byte[] types = map.copy((int) map.packed());
        map.packed();
        logged = new LoggedColumn[types.length];
        Arrays.setAll(logged, column -> LoggedColumn.of(Byte.toUnsignedInt(types[column]), map));
        boolean fitsInNumber = reading.definition().mayHideColumns()
                ? logged.length >= columns.size()
                : logged.length == columns.size();
        if (!fitsInNumber
                || !IntStream.range(0, columns.size()).allMatch(column -> logged[column].isOf(columns.get(column)))) {
            throw new MillraceException(
                    "the binlog's rows of " + reading.table() + " do not have the " + columns.size()
                            + " columns and the types that the table should have",
                    "It may have been altered with sql_log_bin off. " + FollowedTables.START_AFRESH);
        }
    }

    static TableName readName(Fields map) {
        map.skip(TABLE_ID_BYTES + Short.BYTES);
        String database = map.text(map.oneByte(), UTF_8);
        map.skip(1);
        String table = map.text(map.oneByte(), UTF_8);
        map.skip(1);
        return new TableName(database, table);
    }

    TableName table() {
        return reading.table();
    }

    void read(Event event, RowChanges changes) {
        Fields fields = event.fields();
        fields.skip(TABLE_ID_BYTES + Short.BYTES);
        fields.skip((int) fields.unsigned(Short.BYTES) - Short.BYTES);
        fields.packed();
        boolean isUpdate = event.type() == Event.Type.UPDATE_ROWS;
        int[] present = presentColumns(fields);
        int[] presentAfter = isUpdate ? presentColumns(fields) : present;
        @Nullable Object[] row = new Object[columns.size()];
        @Nullable Object[] after = new Object[columns.size()];
        long millis = event.seconds() * 1000;
        while (fields.remaining() > 0) {
            readRow(fields, present, row);
            if (isUpdate) {
                readRow(fields, presentAfter, after);
                boolean keepsKey = reading.haveSameKey(row, after);
                changes.add(reading, row, keepsKey ? Changes.UPDATE_BEFORE : Changes.DELETE, millis);
                changes.add(reading, after, keepsKey ? Changes.UPDATE_AFTER : Changes.INSERT, millis);
            } else {
                changes.add(
                        reading, row, event.type() == Event.Type.WRITE_ROWS ? Changes.INSERT : Changes.DELETE, millis);
            }
        }
    }

    private int[] presentColumns(Fields fields) {
        BitSet present = fields.bits(logged.length);
        for (int column = present.nextClearBit(0); column < columns.size(); column = present.nextClearBit(column + 1)) {
            if (reading.needs(column)) {
                throw new MillraceException(
                        "a change of " + table() + " was logged without its column "
                                + columns.get(column).name(),
                        "Keep binlog_row_image at FULL in every session. " + FollowedTables.START_AFRESH);
            }
        }
        int[] positions = new int[logged.length];
        int count = 0;
        for (int column = 0; column < logged.length; column++) {
            if (present.get(column)) {
                positions[count++] = column;
            }
        }
        return Arrays.copyOf(positions, count);
    }

    private void readRow(Fields fields, int[] present, @Nullable Object[] row) {
        int nulls = fields.skip((present.length + 7) / 8);
        for (int index = 0; index < present.length; index++) {
            int column = present[index];
            boolean isNull = (fields.bytes()[nulls + (index >> 3)] >> (index & 7) & 1) != 0;
            if (reading.needs(column)) {
                row[column] = isNull ? null : logged[column].read(fields, columns.get(column));
            } else if (!isNull) {
                logged[column].skip(fields);
            }
        }
    }
}
