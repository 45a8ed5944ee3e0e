package dev.millrace.benchmarks.parity;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.benchmarks.ClassPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.types.DataType;

/** Runs queries on stock Flink, in a child JVM, as one statement set at parallelism 1 with no restart. */
final class StockFlink {
    record Request(String zone, List<String> definitions, List<Query> queries) {}

    /**
     * A query's result.
     *
     * @param definition declares Millrace's sink for it, with the types that Flink gives the query
     */
    record Answer(Query query, String sink, String definition, Map<String, Integer> rows) {
        String insert() {
            return "INSERT INTO " + sink + " " + query.sql();
        }
    }

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String REQUEST = "request.json";
    private static final String ANSWERS = "answers.json";

    private StockFlink() {}

    static List<Answer> ask(Request request, Path directory) throws IOException, InterruptedException {
        JSON.writeValue(Files.createDirectories(directory).resolve(REQUEST).toFile(), request);
        Path log = directory.resolve("log");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Dfile.encoding=UTF-8",
                        "-Djava.io.tmpdir=" + directory,
                        "-cp",
                        ClassPaths.locationOf(StockFlink.class) + File.pathSeparator + ClassPaths.stockFlink(),
                        StockFlink.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (process.waitFor() != 0) {
                throw new IllegalStateException("stock Flink failed:\n" + Files.readString(log));
            }
        } finally {
            process.destroyForcibly();
        }
        return List.of(JSON.readValue(directory.resolve(ANSWERS).toFile(), Answer[].class));
    }

    public static void main(String[] arguments) {
        var unused = ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(1));
        try {
            Request request = JSON.readValue(new File(arguments[0], REQUEST), Request.class);
            JSON.writeValue(new File(arguments[0], ANSWERS), answer(request));
            Runtime.getRuntime().halt(0);
        } catch (Throwable e) {
            e.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        }
    }

    private static List<Answer> answer(Request request) throws Exception {
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Map.of(
                "table.local-time-zone", request.zone(),
                "parallelism.default", "1",
                "rest.address", "127.0.0.1",
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1")));
        request.definitions().forEach(tables::executeSql);
        StatementSet inserts = tables.createStatementSet();
        List<Answer> unanswered = new ArrayList<>();
        for (Query query : request.queries()) {
            String sink = "result_" + unanswered.size();
            List<DataType> types =
                    tables.sqlQuery(query.sql()).getResolvedSchema().getColumnDataTypes();
            // It takes retractions even where ours takes upserts. Flink's outer join loses rows when it is given
            // upserts.
            tables.executeSql(definition(sink, types, 0));
            Answer answer = new Answer(query, sink, definition(sink, types, query.keyColumns()), Map.of());
            inserts.addInsertSql(answer.insert());
            unanswered.add(answer);
        }
        inserts.execute().await();
        return unanswered.stream()
                .map(answer -> new Answer(
                        answer.query(),
                        answer.sink(),
                        answer.definition(),
                        FinalTable.named(answer.sink()).rows()))
                .toList();
    }

    private static String definition(String sink, List<DataType> types, int keyColumns) {
        String columns = IntStream.range(0, types.size())
                .mapToObj(i ->
                        "c" + i + " " + types.get(i).getLogicalType().copy(true).asSerializableString())
                .collect(Collectors.joining(", "));
        String key = keyColumns == 0
                ? ""
                : IntStream.range(0, keyColumns)
                        .mapToObj(i -> "c" + i)
                        .collect(Collectors.joining(", ", ", PRIMARY KEY (", ") NOT ENFORCED"));
        return "CREATE TABLE %s (%s%s) WITH ('connector' = '%s', 'name' = '%s')"
                .formatted(sink, columns, key, StockSinkFactory.CONNECTOR, sink);
    }
}
