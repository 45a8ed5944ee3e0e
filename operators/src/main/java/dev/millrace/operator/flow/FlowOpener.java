package dev.millrace.operator.flow;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.connect.Findings;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.compile.Projection;
import dev.millrace.expression.compile.Selection;
import dev.millrace.operator.sort.Preselector;
import dev.millrace.operator.table.LookupJoiner;
import dev.millrace.operator.table.MapJoiner;
import dev.millrace.operator.table.TableSnapshot;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.Stamp;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Makes flows ready to run in one thread. Steps that flows share are opened once. */
public final class FlowOpener implements AutoCloseable {
    private final EvaluationContext context;
    private final FlowHost host;
    private final Function<Flow.Send, RowSink> ends;
    private final BiFunction<Flow, RowSink, RowSink> taps;
    private final IdentityHashMap<Flow, RowSink> opened = new IdentityHashMap<>();
    private final Deque<Closeable> resources = new ArrayDeque<>();

    public FlowOpener(EvaluationContext context, FlowHost host, Function<Flow.Send, RowSink> ends) {
        this(context, host, ends, (step, sink) -> sink);
    }

    /** {@code taps} may put something in front of each step as it is opened. */
    public FlowOpener(
            EvaluationContext context,
            FlowHost host,
            Function<Flow.Send, RowSink> ends,
            BiFunction<Flow, RowSink, RowSink> taps) {
        this.context = context.closingWith(resources::add);
        this.host = host;
        this.ends = ends;
        this.taps = taps;
    }

    public RowSink open(Flow flow) {
        RowSink sink = opened.get(flow);
        if (sink == null) {
            sink = create(flow);
            if (sink instanceof Closeable resource) {
                resources.add(resource);
            }
            sink = taps.apply(flow, sink);
            opened.put(flow, sink);
        }
        return sink;
    }

    /** Frees the tables and connections that joins hold, and closes the instances of functions. */
    @Override
    public void close() throws IOException {
        Closeable next = resources.poll();
        if (next != null) {
            try (next) {
                close();
            }
        }
    }

    private RowSink create(Flow flow) {
        if (flow instanceof Flow.Send send) {
            return ends.apply(send);
        } else if (flow instanceof Flow.PreAggregate step) {
            return step.aggregation()
                    .openPartial(step.ports().stream().map(this::open).toList(), context.failures());
        } else if (flow instanceof Flow.Fork fork) {
            return new Forking(fork.branches().stream().map(this::open).toList());
        }
        RowSink next = open(((Flow.Step) flow).next());
        if (flow instanceof Flow.Filter filter) {
            Selection selection = Selection.compile(filter.condition(), context);
            return new Mapping((stamp, rows) -> selected(rows, filter.bounds().addTo(rows, stamp), selection), next);
        } else if (flow instanceof Flow.Project project) {
            Projection projection = Projection.compile(project.expressions(), context);
            return new Mapping(
                    (stamp, rows) ->
                            projection.applyDroppingFailures(project.bounds().addTo(rows, stamp)),
                    next);
        } else if (flow instanceof Flow.Apply step) {
            BatchFunction.Running function = step.function().open(context);
            return new Mapping((stamp, rows) -> applied(function, rows), next);
        } else if (flow instanceof Flow.MapJoin step) {
            TableSnapshot snapshot = host.tables().snapshots().get(step.snapshot());
            return step.partitioned()
                    ? new MapJoiner(step.join(), snapshot, host.subtask(), host.parallelism(), context, next)
                    : new MapJoiner(step.join(), snapshot, 0, 1, context, next);
        } else if (flow instanceof Flow.LookupJoin step) {
            return new LookupJoiner(
                    step.join(), host.tables().lookups().get(step.table()), host.mailbox(), context, next);
        } else if (flow instanceof Flow.Pick step) {
            return new Picking(step.uncut(), next);
        } else if (flow instanceof Flow.Restamp step) {
            return new Restamper(step.grid(), next);
        } else if (flow instanceof Flow.PerSession step) {
            return new SessionRunner(step, context, next);
        } else if (flow instanceof Flow.KeepLatest) {
            return new LatestRows(next);
        } else if (flow instanceof Flow.Generate step) {
            return new Generating(step, context, host.equals(FlowHost.IN_PROCESS), next);
        } else if (flow instanceof Flow.Preselect step) {
            return new Preselector(step.grid(), step.partitioning(), next);
        }
        return new Limiting((Flow.Limit) flow, next);
    }

    private Batch applied(BatchFunction.Running function, Batch rows) {
        Findings findings = new Findings();
        Batch results = function.apply(rows, findings);
        context.failures().report(findings, row -> function.show(rows, row));
        return findings.kept(results);
    }

    private static Batch selected(Batch rows, Batch withBounds, Selection selection) {
        int[] kept = new int[rows.size()];
        int count = selection.select(withBounds, kept);
        return count == rows.size() ? rows : rows.gather(kept, count);
    }

    private record Mapping(BiFunction<Stamp, Batch, Batch> function, RowSink next) implements RowSink {
        @Override
        public void accept(Stamp stamp, Batch rows) {
            Batch mapped = function.apply(stamp, rows);
            if (mapped.size() > 0) {
                next.accept(stamp, mapped);
            }
        }

        @Override
        public void release(long watermark) {
            next.release(watermark);
        }
    }

    private record Picking(boolean uncut, RowSink next) implements RowSink {
        @Override
        public void accept(Stamp stamp, Batch rows) {
            if (stamp.equals(Stamp.UNCUT) == uncut) {
                next.accept(uncut ? Stamp.NONE : stamp, rows);
            }
        }

        @Override
        public void release(long watermark) {
            next.release(watermark);
        }
    }

    private record Forking(List<RowSink> branches) implements RowSink {
        @Override
        public void accept(Stamp stamp, Batch rows) {
            branches.forEach(branch -> branch.accept(stamp, rows));
        }

        @Override
        public void release(long watermark) {
            branches.forEach(branch -> branch.release(watermark));
        }
    }

    private static final class Limiting implements RowSink {
        private final RowSink next;
        private long toSkip;
        private long toPass;

        Limiting(Flow.Limit limit, RowSink next) {
            this.next = next;
            toSkip = limit.offset();
            toPass = limit.limit();
        }

        @Override
        public void accept(Stamp stamp, Batch rows) {
            int start = (int) Math.min(toSkip, rows.size());
            int count = (int) Math.min(toPass, rows.size() - start);
            toSkip -= start;
            toPass -= count;
            if (count > 0) {
                next.accept(stamp, rows.gather(RowNumbers.range(start, start + count), count));
            }
            if (toPass == 0) {
                throw new LimitReached();
            }
        }

        @Override
        public void release(long watermark) {
            next.release(watermark);
        }
    }
}
