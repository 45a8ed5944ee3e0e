package dev.millrace.benchmarks.interfaces;

import static java.util.Objects.requireNonNull;

import dev.millrace.benchmarks.Benchmark;
import dev.millrace.benchmarks.Side;
import dev.millrace.benchmarks.trial.Measurement;
import dev.millrace.benchmarks.trial.Trial;
import dev.millrace.connector.kafka.Topics;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Runs pipelines on Millrace and on their rivals. Each side has one JVM, in which a pipeline has a warm-up run on a third
 * of the rows and then one measured run.
 */
record PipelineBenchmark(Benchmark servers, long messages, long seed) {
    private static final int WARM_UP_SHARE = 3;

    /** A store's rows count as equal if what is read back from it is. */
    record Result(String name, long rows, Measurement ours, String rival, Measurement theirs, boolean outputsEqual) {}

    List<Result> compare(List<Pipeline> pipelines) throws IOException, InterruptedException, SQLException {
        Map<Pipeline, List<Measurement>> millrace = run(Side.MILLRACE, pipelines);
        Map<Pipeline, List<Measurement>> flink = run(
                Side.FLINK,
                pipelines.stream()
                        .filter(pipeline -> pipeline != Pipeline.KEYED)
                        .toList());
        List<Result> results = new ArrayList<>();
        for (Pipeline pipeline : pipelines) {
            List<Measurement> ours = requireNonNull(millrace.get(pipeline));
            List<Measurement> theirs =
                    pipeline == Pipeline.KEYED ? runBare(pipeline) : requireNonNull(flink.get(pipeline));
            int last = ours.size() - 1;
            boolean equal = ours.get(last).output().equals(theirs.get(last).output())
                    && ours.get(last).output().rows() > 0;
            for (int step = 0; step <= last; step++) {
                String action = pipeline.store == null ? "" : step == 0 ? " write" : " read";
                results.add(new Result(
                        InterfacesBench.nameOf(pipeline) + action,
                        rows(pipeline),
                        ours.get(step),
                        rival(pipeline),
                        theirs.get(step),
                        equal));
            }
        }
        return results;
    }

    private static String rival(Pipeline pipeline) {
        return switch (pipeline) {
            case KEYED -> "bare SQLite";
            case PARQUET -> Side.FLINK + ", ORC";
            default -> Side.FLINK.toString();
        };
    }

    private long rows(Pipeline pipeline) {
        return messages / pipeline.weight();
    }

    /** The measured runs of each pipeline: its job's, and that of reading its store back. */
    private Map<Pipeline, List<Measurement>> run(Side side, List<Pipeline> pipelines)
            throws IOException, InterruptedException {
        Map<Pipeline, List<Measurement>> measured = new EnumMap<>(Pipeline.class);
        if (pipelines.isEmpty()) {
            return measured;
        }
        List<Trial> trials = new ArrayList<>();
        for (Pipeline pipeline : pipelines) {
            trials.addAll(prepare(side, pipeline, rows(pipeline) / WARM_UP_SHARE));
            trials.addAll(prepare(side, pipeline, rows(pipeline)));
        }
        List<Measurement> all = servers.run(side, "the pipelines", trials, Side.USUAL_HEAP_MEGABYTES);
        int end = 0;
        for (Pipeline pipeline : pipelines) {
            int steps = pipeline.store == null ? 1 : 2;
            end += 2 * steps;
            measured.put(pipeline, all.subList(end - steps, end));
        }
        return measured;
    }

    /** Loads the input, unless it is there, and makes an empty store. */
    private List<Trial> prepare(Side side, Pipeline pipeline, long rows) throws IOException {
        Input input = pipeline.input;
        String topic = InterfacesBench.nameOf(input) + "-" + rows;
        servers.load(topic, input.partitions(), rows, row -> input.message(seed, row));
        PipelineScript script = new PipelineScript(
                pipeline,
                side,
                servers.brokers(),
                topic,
                servers.newDirectory("results"),
                pipeline.store == Store.MYSQL ? servers.mySql() : null);
        if (pipeline.store == Store.TOPIC) {
            new Topics(servers.brokers()).create(script.name(), input.partitions());
        } else if (pipeline.store == Store.MYSQL) {
            String columns = Input.SALE.replace("STRING", "VARCHAR(64)");
            servers.mySql()
                    .execute(List.of("CREATE TABLE %s (%s, PRIMARY KEY (id))".formatted(script.name(), columns)));
        }
        return script.trials();
    }

    private List<Measurement> runBare(Pipeline pipeline) throws IOException, SQLException {
        var unused = BareSqlite.run(servers.newDirectory("sqlite"), seed, rows(pipeline) / WARM_UP_SHARE);
        return BareSqlite.run(servers.newDirectory("sqlite"), seed, rows(pipeline));
    }
}
