package dev.millrace.connector.jdbc;

import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.jdbc.database.Session;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import java.util.List;

/** Appends to a table, or with a primary key replaces and deletes its rows. */
record JdbcSink(JdbcTable table, List<Integer> primaryKey, int rowsPerTransaction) implements TableSink {
    JdbcSink {
        primaryKey = List.copyOf(primaryKey);
    }

    @Override
    public Changes accepts() {
        return primaryKey.isEmpty() ? Changes.APPEND : Changes.UPSERT;
    }

    @Override
    public void verify() {
        try (Session session = table.hastySession()) {
            session.run("write " + table.name(), connection -> {
                new WriteStatements(table, primaryKey, connection).verify();
                return table;
            });
        }
    }

    @Override
    public Target target(List<String> metadata, Changes changes) {
        return new Rows(table, primaryKey, changes, rowsPerTransaction);
    }

    record Rows(JdbcTable table, List<Integer> primaryKey, Changes changes, int rowsPerTransaction) implements Target {
        @Override
        public Writer open(Context context) {
            return new JdbcWriter(this);
        }
    }
}
