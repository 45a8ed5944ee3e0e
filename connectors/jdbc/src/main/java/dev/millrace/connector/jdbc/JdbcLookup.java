package dev.millrace.connector.jdbc;

import dev.millrace.connector.jdbc.database.Session;
import dev.millrace.connector.jdbc.value.ServerType;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Lookup;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Asks a table for the current rows of many keys at once. Each request that is under way has a connection of its own. */
record JdbcLookup(JdbcTable table, List<Integer> keys, List<Integer> columns) implements Lookup {
    @Override
    public void verify() {
        try (Session session = table.hastySession()) {
            session.run(action(), this::chooseQuery);
        }
    }

    @Override
    public Client connect() {
        return new Pool(this);
    }

    private String action() {
        return "look up rows of " + table.name();
    }

    private KeyQuery chooseQuery(Connection connection) throws SQLException {
        UnaryOperator<String> naming = table.naming(connection);
        List<String> names =
                table.names(naming, columns).stream().map(name -> "t." + name).toList();
        String selected = String.join(", ", names);
        try (PreparedStatement describing =
                        connection.prepareStatement("SELECT " + selected + " FROM " + table.quoted() + " t LIMIT 0");
                ResultSet none = describing.executeQuery()) {
            ResultSetMetaData actual = none.getMetaData();
            List<KeyQuery.Key> described = new ArrayList<>();
            for (int key : keys) {
                int position = columns.indexOf(key);
                described.add(new KeyQuery.Key(
                        names.get(position),
                        position,
                        table.columns().getTypeAt(key),
                        ServerType.of(actual, position + 1),
                        actual.getColumnTypeName(position + 1)));
            }
            KeyQuery.Shape shape = new KeyQuery.Shape(table, columns, selected, described);
            return IntegerKeyQuery.suits(described)
                    ? new IntegerKeyQuery(shape)
                    : NumberedKeyQuery.of(shape, connection);
        }
    }

    /** A session, and the query that suits the table as it was when the session last connected. */
    private static final class Line {
        private final Session session;
        private @Nullable Connection describedOn;
        private @Nullable KeyQuery query;

        Line(Session session) {
            this.session = session;
        }

        @SuppressWarnings("ReferenceEquality")
        Found find(JdbcLookup lookup, Batch keys) {
            return session.run(lookup.action(), connection -> {
                if (query == null || connection != describedOn) {
                    query = lookup.chooseQuery(connection);
                    describedOn = connection;
                }
                return query.find(connection, keys);
            });
        }
    }

    private static final class Pool implements Client {
        private final JdbcLookup lookup;
        private final List<Line> all = new ArrayList<>();
        private final Deque<Line> free = new ConcurrentLinkedDeque<>();
        private boolean closed;

        Pool(JdbcLookup lookup) {
            this.lookup = lookup;
        }

        @Override
        public Found find(Batch keys) throws IOException {
            Line spare = free.pollFirst();
            Line line = spare != null ? spare : newLine();
            try {
                return line.find(lookup, keys);
            } finally {
                free.addFirst(line);
            }
        }

        @Override
        public synchronized void close() {
            closed = true;
            all.forEach(line -> line.session.close());
        }

        private synchronized Line newLine() throws IOException {
            if (closed) {
                throw new IOException("the job is stopping");
            }
            Line line = new Line(lookup.table().patientSession());
            all.add(line);
            return line;
        }
    }
}
