package dev.millrace.flinkformat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.rowdata.BatchBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Gathers a batch from one of Flink's deserializers, a message at a time. */
final class SchemaDecoder {
    private final Complaints complaints;
    private final DeserializationSchema<RowData> schema;
    private final boolean isJson;
    private final BatchBuilder builder;
    private final ProjectedRowData projection;
    private final List<RowData> rows = new ArrayList<>();
    private final Collector<RowData> collector = new Collector<>() {
        /** Failing here also ends the loop in which the JSON schema would give nulls for ever. */
        @Override
        public void collect(@Nullable RowData row) {
            if (row == null) {
                throw new IllegalArgumentException("a row is not a JSON object");
            }
            rows.add(row);
        }

        @Override
        public void close() {}
    };

    /** The batch has the fields at the given positions of the schema's rows. */
    SchemaDecoder(
            DeserializationSchema<RowData> schema,
            boolean isJson,
            List<LogicalType> types,
            List<Integer> positions,
            boolean withKinds,
            Complaints complaints) {
        this.complaints = complaints;
        this.schema = schema;
        this.isJson = isJson;
        this.builder = new BatchBuilder(types, withKinds);
        this.projection = ProjectedRowData.from(
                positions.stream().mapToInt(Integer::intValue).toArray());
    }

    /**
     * Adds a message's rows and returns how many. One that has none gets a row that stands for it, which is skipped or
     * set aside as number {@code row}.
     */
    int add(byte @Nullable [] message, int row, Findings findings) {
        if (isJson && message != null && JsonDepth.isExceededBy(message)) {
            String reason = "its objects and arrays nest more than " + JsonDepth.LIMIT + " deep, which is the limit";
            return addSetAside(row, new Findings.Finding(ProblemKind.UNPARSABLE, reason), findings);
        }
        rows.clear();
        try {
            schema.deserialize(message, collector);
        } catch (IOException | RuntimeException e) {
            return addSetAside(row, complaints.about(e), findings);
        }
        if (rows.isEmpty()) {
            return addNone(row, findings);
        }
        rows.forEach(decoded -> builder.add(projection.replaceRow(decoded)));
        return rows.size();
    }

    /** Adds the skipped row that stands for a message with no rows. */
    int addNone(int row, Findings findings) {
        findings.skip(row);
        builder.addNulls();
        return 1;
    }

    Batch take() {
        return builder.take();
    }

    private int addSetAside(int row, Findings.Finding finding, Findings findings) {
        findings.setAside(row, finding.kind(), finding.reason());
        builder.addNulls();
        return 1;
    }
}
