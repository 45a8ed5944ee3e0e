package dev.millrace.connector.jdbc.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.type.DataType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredSnapshotTest {
    private static final List<DataType> TYPES = List.of(DataType.BIGINT);

    @TempDir
    Path directory;

    @Test
    void itReplaysFromEveryPositionAndSurvivesAFailedReplacement() throws IOException {
        StoredSnapshot snapshot = new StoredSnapshot(directory.toString(), TYPES);
        snapshot.write(batches -> {
            List.of(rows(0, 3), rows(3, 3), rows(3, 4), rows(4, 9)).forEach(batches);
            return new byte[] {7};
        });
        assertThatThrownBy(() -> snapshot.write(batches -> {
                    batches.accept(rows(0, 1));
                    throw new IllegalStateException("dropped");
                }))
                .hasMessage("dropped");

        assertThat(snapshot.summary().rows()).isEqualTo(9);
        assertThat(snapshot.summary().note()).containsExactly(7);
        for (long start = 0; start <= 9; start++) {
            long expected = start;
            try (StoredSnapshot.Replay replay = snapshot.replay(start)) {
                for (Messages messages = replay.next(); messages != null; messages = replay.next()) {
                    for (int row = 0; row < messages.count(); row++, expected++) {
                        assertThat(messages.details().row(row)).containsExactly(expected);
                        assertThat(messages.positions()[row]).isEqualTo(expected);
                    }
                }
            }
            assertThat(expected).isEqualTo(9);
        }
        assertThatThrownBy(() -> new StoredSnapshot(directory.toString(), List.of(DataType.STRING)).replay(0))
                .hasMessageContaining("damaged");
    }

    @Test
    void anInterruptEndsItAtTheNextBatch() {
        try {
            assertThatThrownBy(() -> new StoredSnapshot(directory.toString(), TYPES).write(batches -> {
                        batches.accept(rows(0, 1));
                        Thread.currentThread().interrupt();
                        batches.accept(rows(1, 2));
                        return new byte[0];
                    }))
                    .hasMessageContaining("interrupted");
        } finally {
            Thread.interrupted();
        }
        assertThat(directory).isEmptyDirectory();
    }

    private static Batch rows(long start, long end) {
        return Batch.ofRows(
                TYPES, LongStream.range(start, end).mapToObj(List::of).toList());
    }
}
