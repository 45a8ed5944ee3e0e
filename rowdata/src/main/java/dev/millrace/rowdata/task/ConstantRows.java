package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchReader;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.connect.ReadyRows;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** The rows of VALUES, as a feed of one partition that ends. They are kept packed, so that it can be serialized. */
public record ConstantRows(Text packed, List<DataType> types) implements Feed, Decoder.Factory {
    public static ConstantRows of(Batch rows, List<DataType> types) {
        return new ConstantRows(Text.of(new BatchWriter().write(rows).toByteArray()), types);
    }

    @Override
    public Survey survey() {
        Map<Integer, Long> end = Map.of(0, 1L);
        return new Survey() {
            @Override
            public Map<Integer, Long> startPositions() {
                return Map.of(0, 0L);
            }

            @Override
            public Map<Integer, Long> endPositions() {
                return end;
            }

            @Override
            public Optional<Map<Integer, Long>> finalPositions() {
                return Optional.of(end);
            }
        };
    }

    @Override
    public Reader read() {
        return new AllAtOnce();
    }

    @Override
    public Decoder create() {
        return new ReadyRows(types);
    }

    private final class AllAtOnce implements Reader {
        private final Semaphore wakeUps = new Semaphore(0);
        private boolean unread;

        @Override
        public void assign(int partition, long position) {
            unread = position < 1;
        }

        @Override
        public List<Messages> poll(Duration timeout) {
            if (!unread) {
                wakeUps.acquireUninterruptibly();
                return List.of();
            }
            unread = false;
            Batch rows = BatchReader.read(packed.bytes(), 0);
            long[] zeros = new long[rows.size()];
            return List.of(Messages.ofRows(0, rows, zeros, zeros, 1, new byte[0]));
        }

        @Override
        public void wakeUp() {
            wakeUps.release();
        }

        @Override
        public void setPaused(int partition, boolean paused) {}

        @Override
        public void commit(Map<Integer, Long> positions) {}

        @Override
        public void close() {}
    }
}
