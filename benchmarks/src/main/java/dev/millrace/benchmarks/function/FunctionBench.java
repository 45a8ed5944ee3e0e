package dev.millrace.benchmarks.function;

import static dev.millrace.expression.typing.Literals.integer;
import static dev.millrace.expression.typing.Literals.string;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ValueText;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.expression.compile.Projection;
import dev.millrace.expression.typing.HiveTyping;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code millrace bench functions}. It exits with 1 if any results differ. */
@Command(
        name = "functions",
        sortOptions = false,
        description = "Times 30 common functions beside Hive's, in nanoseconds of one thread's CPU for a row.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class FunctionBench implements Callable<Integer> {
    private static final int ROUNDS = 5;
    private static final String ROW = "%-18s %12s %12s %8s  %s%n";
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private record Call(String name, Expr... arguments) {}

    private interface Work {
        int run() throws HiveException;
    }

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the data. Default: ${DEFAULT-VALUE}.")
    private long seed = 1;

    @Option(
            names = "--millis",
            paramLabel = "N",
            description =
                    "The length of each of a side's 5 rounds, of which the best counts. Default: ${DEFAULT-VALUE}.")
    private int millis = 100;

    @Spec
    private CommandSpec spec;

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from leaving the work out.
    private volatile int sink;

    @Override
    public Integer call() throws HiveException {
        SampleRows sample = new SampleRows(seed);
        Batch rows = sample.batch();
        // With no session, Hive takes the JVM's zone.
        EvaluationContext context = new EvaluationContext(ZoneId.systemDefault(), JobClock.MACHINE);
        PrintWriter out = spec.commandLine().getOut();
        out.printf(Locale.ROOT, ROW, "function", "Millrace ns", "Hive ns", "ratio", "results");
        boolean allEqual = true;
        for (Call call : calls(sample)) {
            Expr typed = HiveTyping.call(call.name(), List.of(call.arguments()));
            Projection ours = Projection.compile(List.of(typed), context);
            HivesCall hives = new HivesCall(call.name(), List.of(call.arguments()), rows);
            double ourNanos = Double.MAX_VALUE;
            double hivesNanos = Double.MAX_VALUE;
            for (int round = 0; round < ROUNDS; round++) {
                ourNanos = Math.min(ourNanos, nanosPerRow(() -> ours.apply(rows).size()));
                hivesNanos = Math.min(hivesNanos, nanosPerRow(hives::run));
            }
            boolean equal = agree(typed.type(), ours.apply(rows).column(0), hives);
            allEqual &= equal;
            out.printf(
                    Locale.ROOT,
                    ROW,
                    call.name(),
                    oneDecimal(ourNanos),
                    oneDecimal(hivesNanos),
                    oneDecimal(hivesNanos / ourNanos) + "x",
                    equal ? "equal" : "DIFFER");
        }
        return allEqual ? 0 : 1;
    }

    private static List<Call> calls(SampleRows rows) {
        return List.of(
                new Call("concat", rows.name, string("-"), rows.time),
                new Call("concat_ws", string("|"), rows.name, rows.optional, rows.time),
                new Call("substr", rows.line, integer(3), integer(8)),
                new Call("length", rows.line),
                new Call("upper", rows.name),
                new Call("lower", rows.name),
                new Call("trim", rows.padded),
                new Call("lpad", rows.name, integer(16), string("0")),
                new Call("instr", rows.url, string("id=")),
                new Call("replace", rows.time, string("-"), string("")),
                new Call("split", rows.line, string(",")),
                new Call("like", rows.url, string("%id=1%")),
                new Call("rlike", rows.url, string("items/\\d{5}\\?")),
                new Call("regexp_extract", rows.url, string("id=(\\d+)"), integer(1)),
                new Call("regexp_replace", rows.time, string("[-: ]"), string("")),
                new Call("get_json_object", rows.json, string("$.user.name")),
                new Call("md5", rows.line),
                new Call("nvl", rows.optional, string("none")),
                new Call("greatest", rows.count, integer(0)),
                new Call("round", rows.price, integer(2)),
                new Call("floor", rows.price),
                new Call("abs", rows.count),
                new Call("from_unixtime", rows.seconds, string("yyyy-MM-dd HH:mm:ss")),
                new Call("unix_timestamp", rows.time),
                new Call("date_format", rows.time, string("yyyyMMddHH")),
                new Call("to_date", rows.time),
                new Call("datediff", rows.time, string("2020-01-01")),
                new Call("date_add", rows.time, rows.count),
                new Call("year", rows.time),
                new Call("hour", rows.time));
    }

    private double nanosPerRow(Work work) throws HiveException {
        long start = THREADS.getCurrentThreadCpuTime();
        long batches = 0;
        long spent;
        do {
            sink = work.run();
            batches++;
            spent = THREADS.getCurrentThreadCpuTime() - start;
        } while (spent < millis * 1_000_000L);
        return (double) spent / (batches * Batch.PREFERRED_SIZE);
    }

    private static boolean agree(DataType type, Vector ours, HivesCall hives) throws HiveException {
        for (int row = 0; row < ours.size(); row++) {
            if (!ValueText.of(type, ours.boxed(row)).equals(hives.text(row))) {
                return false;
            }
        }
        return true;
    }

    private static String oneDecimal(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
