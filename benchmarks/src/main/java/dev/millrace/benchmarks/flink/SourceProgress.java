package dev.millrace.benchmarks.flink;

import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** Tells how many rows the running job's sources have read, from counters that Flink keeps anyway. */
public final class SourceProgress implements MetricReporterFactory, MetricReporter {
    private static final String SOURCE = "Source: ";
    private static final Map<Counter, String> OPERATORS = new ConcurrentHashMap<>();

    static long rowsRead() {
        return rowsReadBy(SOURCE);
    }

    static long rowsRead(String table) {
        return rowsReadBy(SOURCE + table + "[");
    }

    private static long rowsReadBy(String operatorPrefix) {
        return OPERATORS.entrySet().stream()
                .filter(counter -> counter.getValue().startsWith(operatorPrefix))
                .mapToLong(counter -> counter.getKey().getCount())
                .sum();
    }

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        if (name.equals("numRecordsOut")) {
            OPERATORS.put((Counter) metric, group.getAllVariables().getOrDefault("<operator_name>", ""));
        }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
        if (metric instanceof Counter counter) {
            OPERATORS.remove(counter);
        }
    }

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
}
