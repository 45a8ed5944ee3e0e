package dev.millrace.connector.jdbc.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.jdbc.server.DatabaseServer;
import dev.millrace.connector.jdbc.server.TestDatabases;
import dev.millrace.connector.jdbc.snapshot.StoredSnapshot;
import dev.millrace.connector.jdbc.value.ResultReader;
import dev.millrace.core.value.Text;
import dev.millrace.rowdata.FlinkTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseIT {
    @Test
    void storesAndReplays(@TempDir Path directory) throws IOException {
        for (DatabaseServer server : List.of(TestDatabases.mysql(), TestDatabases.postgres())) {
            Database database = new Database(JdbcUrl.parse(server.url("")), Map.of("user", server.user(), "password", server.password()));
            RowType type = RowType.of(VarCharType.STRING_TYPE, new IntType());
            StoredSnapshot snapshot = new StoredSnapshot(directory.toString(), FlinkTypes.held(type));
            try (Session session = new Session(database, Duration.ZERO)) {
                snapshot.write(batches -> session.run("read t", connection -> {
                    try (Statement statement = database.streaming(connection, 10);
                            ResultSet results = statement.executeQuery("SELECT 1, '2' UNION ALL SELECT 3, '4'")) {
                        new ResultReader("t", type, results.getMetaData(), new ResultReader.Zones(ZoneOffset.UTC, ZoneOffset.UTC)).readAll(results, batches);
                    }
                    return new byte[] {7};
                }));
            }
            assertThat(snapshot.summary().rows()).isEqualTo(2);
            assertThat(snapshot.summary().note()).containsExactly(7);
            try (StoredSnapshot.Replay replay = snapshot.replay(1)) {
                assertThat(replay.next().details().row(0)).containsExactly(Text.of("3"), 4L);
            }
        }
    }
}
