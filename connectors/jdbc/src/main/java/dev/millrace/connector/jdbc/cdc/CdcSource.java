package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.connector.jdbc.cdc.row.ChangeDecoder;
import dev.millrace.connector.jdbc.cdc.row.Metadata;
import dev.millrace.connector.jdbc.cdc.row.Projection;
import dev.millrace.connector.jdbc.cdc.schema.Interest;
import dev.millrace.connector.jdbc.snapshot.SnapshotFeed;
import dev.millrace.connector.jdbc.snapshot.StoredSnapshot;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** A {@code mysql-cdc} table to be read. */
record CdcSource(DeclaredTable table, CdcOptions options) implements TableSource {
    @Override
    public Changes changes() {
        return ends() ? Changes.APPEND : Changes.RETRACT;
    }

    @Override
    public boolean ends() {
        return options.startup() == Startup.Plain.SNAPSHOT;
    }

    @Override
    public boolean loadsFirst() {
        return options.startup().takesSnapshot();
    }

    @Override
    public Map<String, LogicalType> metadata() {
        Map<String, LogicalType> types = new LinkedHashMap<>();
        Arrays.stream(Metadata.values()).forEach(each -> types.put(each.key(), each.type()));
        return types;
    }

    @Override
    public Scan scan(List<Integer> columns, List<String> metadata, OptionalLong limit) {
        RowType read = new RowType(
                columns.stream().map(table.columns().getFields()::get).toList());
        Projection projection = new Projection(
                new Interest(options.tables(), List.copyOf(read.getFieldNames()), options.skipsTruncates()),
                read,
                metadata.stream().map(Metadata::of).toList(),
                changes(),
                loadsFirst(),
                options.rendering());
        return new Scan() {
            @Override
            public void prepare(String directory) throws IOException {
                Preparation.run(options, projection, stored(directory));
            }

            @Override
            public Feed feed(String directory) {
                return ends()
                        ? new SnapshotFeed(stored(directory))
                        : new CdcFeed(options.replica(), options.maxRetries(), projection, stored(directory));
            }

            @Override
            public Decoder.Factory decoder() {
                return new ChangeDecoder(projection);
            }

            private StoredSnapshot stored(String directory) {
                return new StoredSnapshot(directory, projection.types());
            }
        };
    }
}
