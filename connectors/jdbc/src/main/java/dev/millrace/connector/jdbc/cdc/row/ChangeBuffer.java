package dev.millrace.connector.jdbc.cdc.row;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects changes into a batch of a projection's types. */
public final class ChangeBuffer implements RowChanges {
    private static final long FULL_BYTES = 2 << 20;

    private final List<DataType> types;
    private final int columnCount;
    private final List<Metadata> metadata;
    private final boolean hasKinds;
    private Vector[] vectors;
    private int size;
    private long textBytes;

    public ChangeBuffer(Projection projection) {
        types = projection.types();
        columnCount = projection.columns().getFieldCount();
        metadata = projection.metadata();
        hasKinds = projection.changes().hasKinds();
        vectors = emptyVectors();
    }

    @Override
    public void add(TableReading reading, @Nullable Object[] row, int kind, long millis) {
        String problem = reading.append(row, vectors);
        int column = columnCount;
        for (Metadata each : metadata) {
            vectors[column++].appendBoxed(
                    switch (each) {
                        case DATABASE_NAME -> reading.databaseName();
                        case TABLE_NAME -> reading.tableName();
                        case OP_TS -> millis * Times.MICROS_PER_MILLI;
                        case ROW_KIND -> Text.of(Changes.symbol(kind));
                    });
        }
        if (hasKinds) {
            ((LongVector) vectors[column++]).append(kind);
        }
        // A row's problem was told when the row came.
        vectors[column].appendBoxed(problem == null || Changes.withdraws(kind) ? null : Text.of(problem));
        size++;
        for (Object value : row) {
            textBytes += value instanceof Text text ? text.length() : 0;
        }
    }

    public int size() {
        return size;
    }

    public boolean isFull() {
        return size >= Batch.PREFERRED_SIZE || textBytes >= FULL_BYTES;
    }

    /** The rows added since the last call. */
    public Batch take() {
        Batch rows = new Batch(List.of(vectors), size);
        vectors = emptyVectors();
        size = 0;
        textBytes = 0;
        return rows;
    }

    /** The last batch's size is the best guess of the next one's. */
    private Vector[] emptyVectors() {
        return types.stream().map(type -> Vector.create(type.storage(), size)).toArray(Vector[]::new);
    }
}
