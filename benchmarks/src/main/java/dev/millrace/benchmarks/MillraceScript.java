package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Trial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes Millrace's side of a task. Nothing is tuned. */
public final class MillraceScript {
    private MillraceScript() {}

    static Trial of(WorkloadTask task, Places places) {
        if (task.workload().isFlinkSqlOnBothSides()) {
            return new FlinkScript(task, places, false).trial(settings(task.checkpointInterval()));
        }
        List<String> statements = new ArrayList<>(List.of("SET streamsql.use.eventtime=true"));
        for (Source source : task.workload().sources) {
            String format = source.isJson() ? " ROW FORMAT SERDE 'JsonSerDe'" : "";
            statements.add(
                    stream(source.sqlName(), source.columns(), format, source.topic(task.shape()), places.brokers()));
            statements.add("ALTER STREAM %s SET TBLPROPERTIES ('timefield'='ts')".formatted(source.sqlName()));
        }
        if (task.workload() == Workload.MAP_JOIN) {
            statements.add(items(places.items()));
        }
        String columns = task.workload().resultColumns;
        statements.add(
                task.workload() == Workload.ETL_ORC
                        ? "CREATE TABLE results (%s) STORED AS ORC LOCATION %s"
                                .formatted(columns, quoted(places.results()))
                        : results(columns));
        statements.add("INSERT INTO results " + task.workload().millraceQuery);
        return new Trial(settings(task.checkpointInterval()), statements, 0);
    }

    static String stream(String name, String columns, String topic, String brokers) {
        return stream(name, columns, "", topic, brokers);
    }

    public static String stream(String name, String columns, String format, String topic, String brokers) {
        return "CREATE STREAM %s (%s)%s TBLPROPERTIES ('topic'='%s', 'kafka.broker.list'='%s')"
                .formatted(name, columns, format, topic, brokers);
    }

    public static String quoted(Path path) {
        return "'" + path.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    static String items(Path directory) {
        return "CREATE EXTERNAL TABLE items (%s) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION %s"
                .formatted(Items.COLUMNS, quoted(directory));
    }

    public static String results(String columns) {
        return "CREATE TABLE results (%s) TBLPROPERTIES ('connector'='checksum')".formatted(columns);
    }

    public static Map<String, String> settings(Duration checkpointInterval) {
        return Map.of(
                "parallelism.default", Integer.toString(Side.PARALLELISM),
                "morphling.job.checkpoint.interval", Long.toString(checkpointInterval.toMillis()),
                "table.local-time-zone", "UTC");
    }
}
