package dev.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.benchmarks.store.Account;
import dev.millrace.benchmarks.store.BareClientContestant;
import dev.millrace.benchmarks.store.BareLoop;
import dev.millrace.benchmarks.trial.Measurement;
import dev.millrace.benchmarks.trial.Trial;
import dev.millrace.core.batch.Batch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Runs one store pair. Each write goes to a new table, which is read back to compare the outputs. No key comes twice
 * in a batch, so Millrace saves nothing by merging rows or lookups.
 *
 * @param shape whose keys are the rows of the table
 */
record StoreBenchmark(Benchmark benchmark, StorePair pair, Shape shape, Duration checkpointInterval) {
    /** Millrace's defaults, which the bare loop copies. */
    private static final int LOOKUP_KEYS = 1000;

    private static final int LOOKUPS_IN_FLIGHT = 4;

    private static final int MOST_LOOKUP_ROWS = 100_000;
    private static final String PRELOADED = "preloaded";

    static StoreBenchmark of(Benchmark benchmark, StorePair pair, long rows, long seed, Duration checkpointInterval) {
        int accounts = Math.toIntExact(pair.writes ? rows : Math.min(rows, MOST_LOOKUP_ROWS));
        return new StoreBenchmark(benchmark, pair, new Shape(rows, accounts, seed, 1), checkpointInterval);
    }

    Comparison compare(int runs) throws IOException, InterruptedException {
        benchmark.load(topic(), shape.rows(), row -> line(row).getBytes(UTF_8));
        try (StoreServer server = new StoreServer(pair.store, benchmark.newDirectory(pair.store.name()))) {
            // Loops warm the server up first. A cold one would favour the side that runs second.
            server.create(PRELOADED);
            loop(server, PRELOADED, true, shape.keys()).run();
            // Reading it refreshes an index, so that neither side's lookups do.
            server.checksum(PRELOADED);
            if (!pair.writes) {
                loop(server, PRELOADED, false, shape.rows()).run();
            }
            return new Comparison(
                    pair.toString(),
                    shape,
                    checkpointInterval,
                    Side.USUAL_HEAP_MEGABYTES,
                    run(Side.MILLRACE, server, runs),
                    Side.BARE_CLIENT,
                    run(Side.BARE_CLIENT, server, runs),
                    null);
        }
    }

    /** A warm-up run, and then the measured ones. */
    private List<Measurement> run(Side side, StoreServer server, int runs) throws IOException, InterruptedException {
        List<String> tables = new ArrayList<>();
        List<Trial> trials = new ArrayList<>();
        for (int run = 0; run <= runs; run++) {
            String table = pair.writes ? side.name().toLowerCase(Locale.ROOT) + run : PRELOADED;
            tables.add(table);
            trials.add(
                    side == Side.MILLRACE
                            ? script(server, table)
                            : BareClientContestant.trial(loop(server, table, pair.writes, shape.rows())));
        }
        if (!pair.writes) {
            return benchmark
                    .run(side, pair.toString(), trials, Side.USUAL_HEAP_MEGABYTES)
                    .subList(1, runs + 1);
        }
        tables.forEach(server::create);
        List<Measurement> timed = benchmark.run(side, pair.toString(), trials, Side.USUAL_HEAP_MEGABYTES);
        List<Measurement> measured = IntStream.rangeClosed(1, runs)
                .mapToObj(run -> timed.get(run).withOutput(server.checksum(tables.get(run))))
                .toList();
        tables.forEach(server::drop);
        return measured;
    }

    private BareLoop loop(StoreServer server, String table, boolean writes, long rows) {
        int batchRows = writes ? Batch.PREFERRED_SIZE : LOOKUP_KEYS;
        int threads = Side.PARALLELISM * (writes ? 1 : LOOKUPS_IN_FLIGHT);
        return new BareLoop(server.address(), table, writes, rows, shape.keys(), shape.seed(), batchRows, threads);
    }

    private Trial script(StoreServer server, String table) {
        List<String> statements = new ArrayList<>();
        statements.add(MillraceScript.stream(
                "events", pair.writes ? Account.COLUMNS : "id STRING", topic(), benchmark.brokers()));
        statements.add(server.declaration("accounts", table));
        if (pair.writes) {
            statements.add("INSERT INTO accounts SELECT * FROM events");
        } else {
            statements.add(MillraceScript.results(Account.COLUMNS));
            statements.add("INSERT INTO results SELECT /*+ GLKJOIN(a) */ e.id, a.name, a.city, a.balance"
                    + " FROM events e JOIN accounts a ON e.id = a.id");
        }
        Map<String, String> settings = new HashMap<>(MillraceScript.settings(checkpointInterval));
        settings.put(pair.store.setting, server.address());
        return new Trial(settings, statements, 0);
    }

    private String topic() {
        return (pair.writes ? "accounts-" : "account-ids-") + shape.rows();
    }

    private String line(long row) {
        return pair.writes ? Account.of(shape.seed(), row).line() : Account.id(shape.seed(), row % shape.keys());
    }
}
