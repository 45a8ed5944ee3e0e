package dev.millrace.connector.jdbc;

import dev.millrace.connector.flink.DirectWriter;
import dev.millrace.connector.jdbc.database.Database;
import dev.millrace.connector.jdbc.database.Fault;
import dev.millrace.connector.jdbc.database.Session;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.operator.key.KeyTable;
import dev.millrace.operator.key.KeyWords;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Commits each batch before it takes the next, so a checkpoint finds nothing waiting, and a rejected row is still at hand
 * to be set aside. Batches grow by themselves when the server is the slower side.
 */
final class JdbcWriter implements DirectWriter {
    private final JdbcSink.Rows target;
    private final Session session;
    private final KeyWords scratch = new KeyWords();
    private @Nullable WriteStatements statements;

    JdbcWriter(JdbcSink.Rows target) {
        this.target = target;
        session = target.table().patientSession();
    }

    @Override
    public void write(Batch rows, Findings findings) {
        int count;
        for (int start = 0; start < rows.size(); start += count) {
            count = Math.min(target.rowsPerTransaction(), rows.size() - start);
            write(rows, start, start + count, findings);
        }
    }

    @Override
    public void close() {
        session.close();
    }

    /** Halves rows that the server rejects, until those at fault stand alone. */
    private void write(Batch rows, int start, int end, Findings findings) {
        Optional<SQLException> rejection =
                session.run("write " + target.table().name(), connection -> commit(connection, rows, start, end));
        if (rejection.isEmpty()) {
            return;
        }
        if (end - start == 1) {
            Database database = target.table().database();
            findings.setAside(
                    start,
                    ProblemKind.UNWRITABLE,
                    database.dialect() + " rejected it: " + database.reason(rejection.get()));
        } else {
            int middle = (start + end) >>> 1;
            write(rows, start, middle, findings);
            write(rows, middle, end, findings);
        }
    }

    /** Writes all the rows or none, and then returns why not. */
    private Optional<SQLException> commit(Connection connection, Batch rows, int start, int end) throws SQLException {
        if (statements == null || !statements.isOn(connection)) {
            statements = new WriteStatements(target.table(), target.primaryKey(), connection);
            connection.setAutoCommit(false);
        }
        int[] last = lastOfEachKey(rows, start, end);
        long[] kinds = target.changes().hasKinds() ? Changes.kinds(rows) : null;
        IntPredicate withdraws = row -> kinds != null && Changes.withdraws(kinds[row]);
        try {
            // Deletions go first, so that one of 'a' cannot take away an 'A' that the server holds to be the same key.
            statements.delete(rows, IntStream.of(last).filter(withdraws).toArray());
            statements.insert(
                    rows, IntStream.of(last).filter(withdraws.negate()).toArray());
            connection.commit();
            return Optional.empty();
        } catch (SQLException e) {
            if (Fault.of(e) != Fault.BAD_ROW) {
                throw e;
            }
            connection.rollback();
            return Optional.of(e);
        }
    }

    /** Without a key, every row. */
    private int[] lastOfEachKey(Batch rows, int start, int end) {
        IntStream all = IntStream.range(start, end);
        if (target.primaryKey().isEmpty()) {
            return all.toArray();
        }
        KeyTable keys = new KeyTable(target.primaryKey().size(), end - start);
        int[] ids =
                keys.idsOf(rows.select(target.primaryKey()).gather(RowNumbers.range(start, end), end - start), scratch);
        int[] last = new int[keys.size()];
        for (int row = start; row < end; row++) {
            last[ids[row - start]] = row;
        }
        return all.filter(row -> last[ids[row - start]] == row).toArray();
    }
}
