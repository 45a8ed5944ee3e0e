package dev.millrace.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.millrace.benchmarks.trial.Database;
import dev.millrace.benchmarks.trial.Measurement;
import dev.millrace.benchmarks.trial.Trial;
import dev.millrace.broker.EmbeddedBroker;
import dev.millrace.connector.jdbc.server.MySqlServer;
import dev.millrace.connector.kafka.Topics;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.home.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Owns the servers that both sides read, loads their topics and tables once, and runs tasks on each side in turn. */
public final class Benchmark implements AutoCloseable {
    static final String BROKER_DIRECTORY = "broker";

    /** The table fits in its memory, and Flink CDC refuses a time zone other than the one that it is told. */
    static final List<String> MYSQL_OPTIONS = List.of("--innodb-buffer-pool-size=512M", "--default-time-zone=+00:00");

    static final int PARTITIONS = 2;

    private final Path directory;
    private final Consumer<String> progress;
    private final EmbeddedBroker broker;
    private final Set<String> loadedTopics = new HashSet<>();
    private final Set<String> loadedTables = new HashSet<>();
    private volatile @Nullable MySqlServer mySql;
    private @Nullable Database database;

    /** The directory is empty. The tasks that it is given differ in nothing of their shape but its size. */
    public Benchmark(Path directory, Consumer<String> progress) {
        this.directory = directory;
        this.progress = progress;
        this.broker = EmbeddedBroker.start(directory.resolve(BROKER_DIRECTORY), directory.resolve("broker.log"));
    }

    List<Comparison> compare(List<Task> tasks, int runs) throws IOException, InterruptedException {
        return compare(tasks.stream().map(Task::warmUp).toList(), tasks, runs);
    }

    /** Gives each side one JVM, in which the warm-ups come first, and then one round of the tasks for each run. */
    List<Comparison> compare(List<Task> warmUps, List<Task> tasks, int runs) throws IOException, InterruptedException {
        List<Task> schedule = new ArrayList<>(warmUps);
        Collections.nCopies(runs, tasks).forEach(schedule::addAll);
        for (Task task : schedule) {
            task.load(this);
        }
        Path items = newDirectory("items");
        Items.write(items, tasks.get(0).shape().seed());
        List<Measurement> millrace = run(Side.MILLRACE, schedule, items);
        List<Measurement> flink = List.of();
        String failure = null;
        try {
            flink = run(Side.FLINK, schedule, items);
        } catch (MillraceException e) {
            // Flink may run out of memory where Millrace did not, which is a result too.
            failure = e.getMessage() + e.remedy().map(remedy -> ". " + remedy).orElse("");
        }

        List<Comparison> comparisons = new ArrayList<>();
        for (int i = 0; i < tasks.size(); i++) {
            int first = warmUps.size() + i;
            comparisons.add(new Comparison(
                    tasks.get(i), every(tasks.size(), first, millrace), every(tasks.size(), first, flink), failure));
        }
        return comparisons;
    }

    @Override
    public void close() {
        try (broker) {
            if (mySql != null) {
                mySql.close();
            }
        }
    }

    private static List<Measurement> every(int step, int first, List<Measurement> all) {
        return IntStream.iterate(first, at -> at < all.size(), at -> at + step)
                .mapToObj(all::get)
                .toList();
    }

    private List<Measurement> run(Side side, List<Task> schedule, Path items) throws IOException, InterruptedException {
        String names = schedule.stream().map(Task::name).distinct().collect(Collectors.joining(", "));
        List<Places> places = new ArrayList<>();
        List<Trial> trials = new ArrayList<>();
        Path tables = newDirectory("tables");
        for (Task task : schedule) {
            Places own = new Places(
                    brokers(), items, Files.createDirectory(tables.resolve("results-" + places.size())), database);
            places.add(own);
            trials.add(task.trial(side, own));
        }
        try {
            List<Measurement> measurements = new ArrayList<>(run(
                    side,
                    names,
                    trials,
                    schedule.stream().mapToInt(Task::heapMegabytes).max().orElseThrow()));
            for (int i = 0; i < schedule.size(); i++) {
                Measurement measured = measurements.get(i);
                measurements.set(
                        i,
                        measured.withOutput(schedule.get(i).output(places.get(i).results(), measured.output())));
            }
            return measurements;
        } finally {
            FileTrees.delete(tables);
        }
    }

    public List<Measurement> run(Side side, String names, List<Trial> trials, int heapMegabytes)
            throws IOException, InterruptedException {
        progress.accept("Running " + names + " on " + side);
        return side.run(trials, heapMegabytes, newDirectory(side.name()));
    }

    public String brokers() {
        return broker.address();
    }

    public Path newDirectory(String purpose) throws IOException {
        return Files.createTempDirectory(directory, purpose.toLowerCase(Locale.ROOT) + "-");
    }

    /** Has a table made in MySQL, unless it has been. */
    void loadTable(String table, int rows, Consumer<Database> create) throws IOException {
        Database server = mySql();
        if (loadedTables.add(table)) {
            progress.accept(String.format(Locale.ROOT, "Loading %,d rows into MySQL", rows));
            create.accept(server);
        }
    }

    /** Starts the server if need be. */
    public Database mySql() throws IOException {
        if (mySql == null) {
            use(MySqlServer.start(MYSQL_OPTIONS.toArray(String[]::new)));
        }
        return requireNonNull(database);
    }

    /** Takes a server that has {@link #MYSQL_OPTIONS}, and will close it. Otherwise it starts one when it needs one. */
    void use(MySqlServer server) {
        mySql = server;
        database = new Database(MySqlServer.HOST, server.port(), "shop", server.user(), server.password());
        server.execute("", "CREATE DATABASE " + database.name());
    }

    void load(String topic, long rows, LongFunction<byte[]> line) {
        load(topic, PARTITIONS, rows, line);
    }

    /** Deals the lines to the partitions in turn, unless the topic has been loaded. */
    public void load(String topic, int partitions, long rows, LongFunction<byte[]> line) {
        if (!loadedTopics.add(topic)) {
            return;
        }
        progress.accept(String.format(Locale.ROOT, "Loading %,d rows into %s", rows, topic));
        Topics topics = new Topics(broker.address());
        topics.create(topic, partitions);
        IntStream.range(0, partitions).parallel().forEach(partition -> {
            Iterator<byte[]> lines = LongStream.iterate(partition, row -> row < rows, row -> row + partitions)
                    .mapToObj(line)
                    .iterator();
            topics.produce(topic, lines, OptionalInt.of(partition), OptionalLong.empty());
        });
    }
}
