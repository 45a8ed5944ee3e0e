package dev.millrace.operator.exchange;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.WallClock;
import dev.millrace.expression.EvaluationContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects rows for {@code system.stream_errors}: job, source, position, noticed_at, kind, reason and raw. */
public final class ProblemRecords {
    public static final int SOURCE_COLUMN = 1;
    public static final int KIND_COLUMN = 4;

    private static final int POSITION_COLUMN = 2;
    private static final int REASON_COLUMN = 5;
    private static final int RAW_COLUMN = 6;

    /** A few huge messages must not push every other record out of the table. */
    private static final int MAX_RAW_CHARACTERS = 1 << 20;

    private static final int MAX_DESCRIBED_CHARACTERS = 120;
    private static final List<DataType> TYPES = List.of(
            DataType.STRING,
            DataType.STRING,
            DataType.STRING,
            DataType.TIMESTAMP,
            DataType.STRING,
            DataType.STRING,
            DataType.STRING);

    private final Text job;
    private final Text source;
    private final long noticedAt;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    public ProblemRecords(String job, String source, EvaluationContext context) {
        this.job = Text.of(job);
        this.source = Text.of(source);
        noticedAt = new WallClock(context.zone()).toWallMicros(context.clock().epochMillis() * Times.MICROS_PER_MILLI);
    }

    public void add(@Nullable String position, Findings.Finding finding, @Nullable String raw) {
        rows.add(Arrays.asList(
                job,
                source,
                text(position),
                noticedAt,
                text(finding.kind().label()),
                text(finding.reason()),
                text(raw == null ? null : shortened(raw, MAX_RAW_CHARACTERS))));
    }

    public Parcel.Problems toParcel(long rowsWithExtraFields) {
        return new Parcel.Problems(Batch.ofRows(TYPES, rows), rowsWithExtraFields);
    }

    /** One record, for a person: its place and reason, and on a second line how the row begins. */
    public static String describe(Batch records, int row) {
        Object position = records.column(POSITION_COLUMN).boxed(row);
        Object raw = records.column(RAW_COLUMN).boxed(row);
        String cause = records.column(SOURCE_COLUMN).boxed(row) + (position == null ? "" : ", " + position) + ": "
                + records.column(REASON_COLUMN).boxed(row);
        return onOneLine(cause)
                + (raw == null ? "" : "\n" + onOneLine(shortened(raw.toString(), MAX_DESCRIBED_CHARACTERS)));
    }

    private static String onOneLine(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\t]]", " ");
    }

    private static String shortened(String text, int length) {
        return text.length() <= length ? text : text.substring(0, length) + "...";
    }

    private static @Nullable Text text(@Nullable String string) {
        return string == null ? null : Text.of(string);
    }
}
