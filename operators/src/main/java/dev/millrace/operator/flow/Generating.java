package dev.millrace.operator.flow;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.type.Column;
import dev.millrace.core.value.ValueText;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.RowFailures;
import dev.millrace.expression.TableFunction;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.Stamp;
import java.io.Closeable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a table function, and puts beside each row that it yields the columns of the row that it was given. However many
 * rows one of those yields, they go on in batches of bounded size.
 *
 * <p>A function that keeps rows back is finished, and opened anew, when a table or a session ends. On a stream that happens
 * after each batch, so it holds nothing at a checkpoint or when a window closes. Those rows go beside the last that it had.
 */
final class Generating implements RowSink, TableFunction.Output, Closeable {
    /** Repeating text is cheap only until something copies it. */
    private static final long MAX_REPEATED_BYTES = 2 << 20;

    private static final Batch NO_ROWS = new Batch(List.of(), 0);

    private final Flow.Generate step;
    private final EvaluationContext context;
    private final boolean inputEnds;
    private final RowFailures failures;
    private final RowSink next;
    private final Vector[] columns;

    /** For each row that has been yielded and not passed on, the row of {@link #kept} that it came from. */
    private final int[] sources = new int[2 * Batch.PREFERRED_SIZE];

    private TableFunction.Generator generator;

    /** The last row that a function which keeps rows back was given, unless it has been finished since. */
    private Batch last = NO_ROWS;

    private int size;
    private long repeatedBytes;
    private Stamp stamp = Stamp.NONE;
    private Batch kept = NO_ROWS;
    private int row;
    private long rowBytes;

    /** Where the current row's results begin. They are held back while they are few, in case the function fails on it. */
    private int rowStart;

    private boolean rowYielded;

    /** What a later step threw. The function's code lies in between, and may have caught or wrapped it. */
    private @Nullable RuntimeException downstreamFailure;

    /** With {@code inputEnds}, a release is the end of a table or of a session. */
    Generating(Flow.Generate step, EvaluationContext context, boolean inputEnds, RowSink next) {
        this.step = step;
        this.context = context;
        this.inputEnds = inputEnds;
        this.next = next;
        generator = step.function().open(context);
        failures = context.failures();
        columns = new Vector[step.function().columns().size()];
    }

    @Override
    public void accept(Stamp newStamp, Batch rows) {
        stamp = newStamp;
        run(rows, generator, step.outer());
        if (step.function().holdsRows() && rows.size() > 0) {
            RowBuffer copy = new RowBuffer();
            copy.append(rows, new int[] {rows.size() - 1}, 1);
            last = copy.view();
        }
        if (!inputEnds) {
            finish();
        }
    }

    @Override
    public void release(long watermark) {
        try {
            finish();
        } catch (LimitReached expected) {
            // The rest of its rows would have been dropped.
        }
        next.release(watermark);
    }

    @Override
    public Vector column(int index) {
        return columns[index];
    }

    @Override
    public void endRow() {
        sources[size++] = row;
        repeatedBytes += rowBytes;
        rowYielded = true;
        if (isFull(size - rowStart, (size - rowStart) * rowBytes)) {
            passOn(size);
        }
    }

    @Override
    public void close() {
        generator.close();
    }

    private void finish() {
        if (last.size() > 0 && downstreamFailure == null) {
            Batch rows = last;
            last = NO_ROWS;
            TableFunction.Generator ending = generator;
            generator = step.function().open(context);
            run(rows, (arguments, unused, output) -> ending.finish(output), false);
        }
    }

    private void run(Batch rows, TableFunction.Generator function, boolean pads) {
        int width = rows.columns().size() - step.argumentTypes().size();
        Batch arguments = new Batch(rows.columns().subList(width, rows.columns().size()), rows.size());
        kept = new Batch(rows.columns().subList(0, width), rows.size());
        BytesVector[] texts =
                kept.columns().stream().filter(BytesVector.class::isInstance).toArray(BytesVector[]::new);
        Findings findings = new Findings();
        clear();
        for (row = 0; row < rows.size(); row++) {
            rowBytes = 0;
            for (BytesVector text : texts) {
                rowBytes += text.ends()[row] - text.starts()[row];
            }
            generate(function, arguments, pads, findings);
            if (isFull(size, repeatedBytes)) {
                passOn(size);
            }
        }
        failures.report(findings, failed -> ValueText.ofRow(step.argumentTypes(), arguments.row(failed)));
        passOn(size);
        kept = NO_ROWS;
    }

    private void generate(TableFunction.Generator function, Batch arguments, boolean pads, Findings findings) {
        rowStart = size;
        rowYielded = false;
        RuntimeException failure = null;
        try {
            function.generate(arguments, row, this);
        } catch (RuntimeException e) {
            failure = e;
        }
        if (downstreamFailure != null) {
            throw downstreamFailure;
        } else if (failure != null) {
            findings.setAside(
                    row,
                    ProblemKind.UNPARSABLE,
                    RowFailures.reason(step.function().name(), failure));
            passOn(rowStart);
        } else if (!rowYielded && pads) {
            for (Vector column : columns) {
                column.appendNull();
            }
            endRow();
        }
    }

    private static boolean isFull(int rows, long bytes) {
        return rows >= Batch.PREFERRED_SIZE || bytes > MAX_REPEATED_BYTES;
    }

    /** Passes on the first {@code count} rows, and forgets any others. */
    private void passOn(int count) {
        int[] first = RowNumbers.range(0, count);
        List<Vector> added = Stream.of(columns)
                .map(column -> column.size() == count ? column : column.gather(first, count))
                .toList();
        boolean oneForEach = count == kept.size() && Arrays.equals(sources, 0, count, first, 0, count);
        Batch results = (oneForEach ? kept : kept.gather(sources, count)).beside(added);
        clear();
        if (count > 0 && downstreamFailure == null) {
            try {
                next.accept(stamp, results);
            } catch (RuntimeException e) {
                downstreamFailure = e;
                throw e;
            }
        }
    }

    private void clear() {
        List<Column> types = step.function().columns();
        int expected = Math.min(Batch.PREFERRED_SIZE, kept.size());
        Arrays.setAll(columns, index -> Vector.create(types.get(index).type().storage(), expected));
        size = 0;
        rowStart = 0;
        repeatedBytes = 0;
    }
}
