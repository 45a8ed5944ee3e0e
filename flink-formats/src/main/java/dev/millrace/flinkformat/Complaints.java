package dev.millrace.flinkformat;

import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import java.util.Optional;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Puts what Flink's deserializers throw into words that name the cause. They often drop it, or give Java's. */
final class Complaints {
    private static final int MAX_LENGTH = 300;
    private static final String AT_FIELD = "Fail to deserialize at field: ";

    private final String identifier;
    private final RowType columns;
    private final String timestampExample;

    /** {@code timeSeparator} stands between a timestamp's date and its time. */
    Complaints(String identifier, RowType columns, char timeSeparator) {
        this.identifier = identifier;
        this.columns = columns;
        this.timestampExample = "2026-01-31" + timeSeparator + "23:59:59";
    }

    Findings.Finding about(Exception failure) {
        String reason = Schemas.reasonForRow(failure);
        if (reason.startsWith("Row length mismatch") || reason.startsWith("Some field is missing")) {
            return new Findings.Finding(ProblemKind.SHORT, reason);
        }
        // The JSON schemas follow a null where a message lacks a part that they need.
        String cause = failure.getCause() instanceof NullPointerException
                ? aboutNull()
                : aboutColumn(reason).orElse(reason);
        return new Findings.Finding(
                ProblemKind.UNPARSABLE, cause.length() > MAX_LENGTH ? cause.substring(0, MAX_LENGTH) + "..." : cause);
    }

    private String aboutNull() {
        return identifier.equals("json")
                ? "it has an array or an object where its column has a scalar"
                : "the message lacks a part that its format needs; Debezium's need 'debezium-json.schema-include' = 'true'"
                        + " if they have a \"payload\", and only then";
    }

    private Optional<String> aboutColumn(String reason) {
        boolean empty = reason.endsWith("string: \"\"") || reason.endsWith("for length 0");
        return columns.getFields().stream()
                .filter(column -> (reason + ":").contains(AT_FIELD + column.getName() + ":"))
                .findFirst()
                .map(column -> "cannot read column " + column.getName() + " as "
                        + UnwantedFields.leftOut(column.getType()).copy(true)
                        + (empty
                                ? ": it is empty, which in CSV is NULL only with 'csv.null-literal' = ''"
                                : spelling(column.getType())));
    }

    private String spelling(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case DATE -> ", which is written like 2026-01-31";
            case TIME_WITHOUT_TIME_ZONE -> ", which is written like 23:59:59";
            case TIMESTAMP_WITHOUT_TIME_ZONE -> ", which is written like " + timestampExample;
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> ", which is written like " + timestampExample + "Z";
            default -> "";
        };
    }
}
