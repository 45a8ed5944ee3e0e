package dev.millrace.connector.jdbc.cdc.row;

import dev.millrace.connector.jdbc.cdc.schema.TableDefinition;
import dev.millrace.connector.jdbc.cdc.schema.TableName;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** How a scan's columns are filled from one definition of one table. A column that the table lacks is NULL. */
public final class TableReading {
    private final TableName table;
    private final TableDefinition definition;
    private final int[] sources;
    private final @Nullable DeclaredColumn[] declared;
    private final int[] key;
    private final BitSet needed = new BitSet();
    private final Text databaseName;
    private final Text tableName;

    public TableReading(Projection projection, TableName table, TableDefinition definition) {
        this.table = table;
        this.definition = definition;
        databaseName = Text.of(table.database());
        tableName = Text.of(table.table());
        List<RowType.RowField> fields = projection.columns().getFields();
        sources = fields.stream()
                .mapToInt(field -> definition.indexOf(field.getName()))
                .toArray();
        declared = new DeclaredColumn[sources.length];
        for (int column = 0; column < sources.length; column++) {
            if (sources[column] >= 0) {
                needed.set(sources[column]);
                declared[column] = new DeclaredColumn(
                        table,
                        definition.columns().get(sources[column]),
                        fields.get(column).getType(),
                        projection.rendering());
            }
        }
        key = definition.key().stream().mapToInt(definition::indexOf).toArray();
        Arrays.stream(key).forEach(needed::set);
    }

    public TableName table() {
        return table;
    }

    public TableDefinition definition() {
        return definition;
    }

    /** Whether one of MySQL's columns is read, or is in the key. */
    public boolean needs(int column) {
        return needed.get(column);
    }

    /** Those of MySQL's columns that are read, and perhaps those of the key. */
    public int[] columns(boolean withKey) {
        return (withKey
                        ? needed.stream()
                        : Arrays.stream(sources).filter(source -> source >= 0).distinct())
                .toArray();
    }

    public boolean hasKey() {
        return key.length > 0;
    }

    public List<@Nullable Object> keyOf(@Nullable Object[] row) {
        List<@Nullable Object> values = new ArrayList<>(key.length);
        for (int column : key) {
            values.add(row[column]);
        }
        return values;
    }

    public boolean haveSameKey(@Nullable Object[] row, @Nullable Object[] other) {
        for (int column : key) {
            if (!Objects.equals(row[column], other[column])) {
                return false;
            }
        }
        return true;
    }

    Text databaseName() {
        return databaseName;
    }

    Text tableName() {
        return tableName;
    }

    /** Appends the declared columns' values, and says what was wrong with the first that became NULL for not fitting. */
    @Nullable
    String append(@Nullable Object[] row, Vector[] vectors) {
        String problem = null;
        for (int column = 0; column < sources.length; column++) {
            DeclaredColumn target = declared[column];
            Object value = target == null ? null : row[sources[column]];
            if (target == null || value == null) {
                vectors[column].appendNull();
            } else if (!target.append(value, vectors[column])) {
                vectors[column].appendNull();
                problem = problem == null ? target.misfit(value) : problem;
            }
        }
        return problem;
    }
}
