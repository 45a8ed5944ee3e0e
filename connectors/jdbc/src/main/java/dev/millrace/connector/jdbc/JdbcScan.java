package dev.millrace.connector.jdbc;

import dev.millrace.connector.flink.TableSource;
import dev.millrace.connector.jdbc.database.Session;
import dev.millrace.connector.jdbc.snapshot.SnapshotFeed;
import dev.millrace.connector.jdbc.snapshot.StoredSnapshot;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.ReadyRows;
import dev.millrace.core.type.DataType;
import dev.millrace.rowdata.FlinkTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** Streams one query's rows into the scan's directory, from which the job reads them. */
record JdbcScan(JdbcOptions options, List<Integer> columns, OptionalLong limit) implements TableSource.Scan {
    /** Carries a failure through the file's writer. */
    private static final class QueryFailed extends RuntimeException {
        private final SQLException failure;

        QueryFailed(SQLException failure) {
            this.failure = failure;
        }
    }

    @Override
    public void prepare(String directory) throws IOException {
        String action = "read " + options.table().name();
        try (Session session = options.table().hastySession()) {
            String query = session.run(action, this::query);
            // On a connection that has worked, so a drop starts the snapshot again.
            session.run(action, connection -> store(connection, query, snapshot(directory)));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public Feed feed(String directory) {
        return new SnapshotFeed(snapshot(directory));
    }

    @Override
    public Decoder.Factory decoder() {
        return new ReadyRows(types());
    }

    private StoredSnapshot snapshot(String directory) {
        return new StoredSnapshot(directory, types());
    }

    private List<DataType> types() {
        return FlinkTypes.held(options.table().select(columns));
    }

    private String query(Connection connection) throws SQLException {
        JdbcTable table = options.table();
        UnaryOperator<String> naming = table.naming(connection);
        JdbcOptions.Range range = options.range();
        return "SELECT " + (columns.isEmpty() ? "1" : String.join(", ", table.names(naming, columns)))
                + " FROM " + table.quoted()
                + (range == null
                        ? ""
                        : " WHERE " + naming.apply(range.column()) + " BETWEEN " + range.lower() + " AND "
                                + range.upper())
                + (limit.isEmpty() ? "" : " LIMIT " + limit.getAsLong());
    }

    /** The statement ends with its connection. Closing it after a failure would first read all its remaining rows. */
    private StoredSnapshot store(Connection connection, String query, StoredSnapshot snapshot) throws SQLException {
        connection.setAutoCommit(false);
        ResultSet results = options.table()
                .database()
                .streaming(connection, options.fetchRows())
                .executeQuery(query);
        try {
            snapshot.write(batches -> {
                try {
                    options.table().reader(columns, results.getMetaData()).readAll(results, batches);
                    return new byte[0];
                } catch (SQLException e) {
                    throw new QueryFailed(e);
                }
            });
            return snapshot;
        } catch (QueryFailed e) {
            throw e.failure;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
