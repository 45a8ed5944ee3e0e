package dev.millrace.connector.datagen;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.ReadyRows;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.rowdata.FlinkTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import org.apache.flink.table.types.logical.RowType;

/** A {@code datagen} table. It ends after {@code number-of-rows}, or with its shortest sequence. */
record GeneratedTable(List<Generator> generators, List<DataType> types, Schedule schedule) implements TableSource {
    static final String ROWS = "number-of-rows";
    static final String PARTITIONS = "scan.parallelism";

    private static final long DEFAULT_ROWS_PER_SECOND = 10_000;
    private static final int MAX_PARTITIONS = 128;
    private static final long MAX_ROW_BYTES = 64 << 20;

    static GeneratedTable of(DeclaredTable table, WithOptions options) {
        List<Generator> generators = new ArrayList<>();
        long rows = options.whole(ROWS, 0, Long.MAX_VALUE).orElse(Schedule.ENDLESS);
        for (RowType.RowField column : table.columns().getFields()) {
            Generator generator = new FieldOptions(table, options, column.getName(), column.getType()).generator();
            generators.add(generator);
            if (generator instanceof Generator.Sequence sequence) {
                rows = Math.min(rows, sequence.length());
            }
        }
        if (Generator.rowBytes(generators) > MAX_ROW_BYTES) {
            throw new MillraceException(
                    "a row of " + table.name() + " would be larger than " + (MAX_ROW_BYTES >> 20) + " MB",
                    "Make its 'fields.#.length' options smaller.");
        }
        return new GeneratedTable(
                generators,
                FlinkTypes.held(table.columns()),
                new Schedule(
                        rows,
                        options.whole("rows-per-second", 1, Long.MAX_VALUE).orElse(DEFAULT_ROWS_PER_SECOND),
                        options.whole(PARTITIONS, 1, MAX_PARTITIONS).orElse(1L).intValue(),
                        table.clock()));
    }

    @Override
    public Changes changes() {
        return Changes.APPEND;
    }

    @Override
    public boolean ends() {
        return schedule.ends();
    }

    @Override
    public Scan scan(List<Integer> columns, List<String> metadata, OptionalLong limit) {
        return new Scan() {
            @Override
            public void prepare(String directory) throws IOException {
                new Origin(new Random().nextLong(), schedule.clock().epochMillis()).write(directory);
            }

            @Override
            public Feed feed(String directory) {
                return new GeneratedFeed(
                        columns.stream().map(generators::get).toList(),
                        schedule.limitedTo(limit.orElse(Schedule.ENDLESS)),
                        directory);
            }

            @Override
            public Decoder.Factory decoder() {
                return new ReadyRows(columns.stream().map(types::get).toList());
            }
        };
    }
}
