package dev.millrace.connector.jdbc.cdc.row;

import dev.millrace.connector.jdbc.cdc.schema.Interest;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.rowdata.FlinkTypes;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.types.logical.RowType;

/**
 * What one scan makes of the rows of the tables that it reads.
 *
 * @param columns as they are declared
 * @param changes APPEND if only a snapshot is read
 * @param followsSnapshot whether changes come after all the rows that the tables had
 */
public record Projection(
        Interest interest,
        RowType columns,
        List<Metadata> metadata,
        Changes changes,
        boolean followsSnapshot,
        Rendering rendering)
        implements Serializable {

    /** Those of the feed's batches. After the scan's own, there is a column that says what was wrong with a row, if anything. */
    public List<DataType> types() {
        List<DataType> types = new ArrayList<>(FlinkTypes.held(columns));
        metadata.forEach(each -> types.add(FlinkTypes.heldAs(each.type())));
        if (changes.hasKinds()) {
            types.add(Changes.TYPE);
        }
        types.add(DataType.STRING);
        return types;
    }

    public Projection onServer(ZoneId serverZone, int serverVersion) {
        Rendering known = new Rendering(serverZone, rendering.binary(), rendering.compactsJson(), serverVersion);
        return new Projection(interest, columns, metadata, changes, followsSnapshot, known);
    }
}
