package dev.millrace.flinkformat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.format.Encoder;
import dev.millrace.rowdata.BatchRow;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Writes a row by the plain path if it can, and otherwise with Flink's serializer. */
final class SchemaEncoder implements Encoder {
    private final SerializationSchema<RowData> schema;
    private final @Nullable PlainWriter plain;
    private final BatchRow view;
    private @Nullable Batch viewed;

    SchemaEncoder(SerializationSchema<RowData> schema, RowType columns, @Nullable PlainWriter plain) {
        this.schema = schema;
        this.plain = plain;
        this.view = new BatchRow(columns.getChildren());
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean encode(Batch rows, int row, ByteBuilder out, Findings findings) {
        int start = out.length();
        if (plain != null && plain.write(rows, row, out)) {
            return true;
        }
        out.setLength(start);
        if (rows != viewed) {
            view.load(rows);
            viewed = rows;
        }
        try {
            byte[] message = schema.serialize(view.at(row));
            if (message != null) {
                out.append(message);
            }
            return true;
        } catch (RuntimeException e) {
            findings.setAside(row, ProblemKind.UNWRITABLE, Schemas.reasonForRow(e));
            return false;
        }
    }
}
