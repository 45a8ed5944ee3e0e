package dev.millrace.connector.kafka;

import dev.millrace.core.connect.Target;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/**
 * Puts the messages between two checkpoints in one Kafka transaction. The second checkpoint records the transaction,
 * which is committed when that checkpoint completes, or else by recovery from it.
 *
 * <p>A writer has a few transactional ids, {@code PREFIX-SUBTASK-SLOT}. An id is <em>reserved</em> from the first snapshot
 * that lists it until a checkpoint that does not list it has completed. So whichever checkpoint is the latest, the broker
 * still knows what became of the very transactions that it lists, and recovery can be repeated any number of times.
 */
final class ExactlyOnce implements Delivery {
    /** The longest that brokers allow by default. A job that is down for longer loses what it had not committed. */
    private static final String TIMEOUT_MILLIS =
            Long.toString(Duration.ofMinutes(15).toMillis());

    private static final Duration ABORT_PATIENCE = Duration.ofSeconds(2);
    private static final long RESTORED = -1;

    private record Open(String id, KafkaProducer<byte[], byte[]> producer) {}

    private record Waiting(long checkpoint, PreparedTransaction transaction, KafkaProducer<byte[], byte[]> producer) {}

    private final Clients clients;
    private final Producers producers;
    private final TransactionLog log;
    private final String idPrefix;
    private final int subtask;
    private final Deque<Waiting> waiting = new ArrayDeque<>();

    /** For each reserved id, the last checkpoint that lists it. */
    private final Map<String, Long> reserved = new HashMap<>();

    private @Nullable Open open;

    /** Aborts whatever this writer's forerunners began after the checkpoint. What it lists is already committed. */
    ExactlyOnce(Clients clients, Producers producers, String prefix, Target.Context context) {
        this.clients = clients;
        this.producers = producers;
        this.idPrefix = prefix + "-" + context.job() + "-";
        this.subtask = context.subtask();
        PreparedTransaction.read(context.restored()).forEach(listed -> reserved.put(listed.id(), RESTORED));
        Pattern ours = Pattern.compile(Pattern.quote(idPrefix) + "(\\d{1,9})-\\d+");
        log = new TransactionLog(clients);
        try {
            log.abort(id -> {
                var parts = ours.matcher(id);
                return parts.matches()
                        && Integer.parseInt(parts.group(1)) % context.parallelism() == subtask
                        && !reserved.containsKey(id);
            });
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    /** A producer for each transaction gives each an epoch of its own, whatever the broker's version. */
    @Override
    public KafkaProducer<byte[], byte[]> producer() {
        if (open == null) {
            String id = freeId();
            String timeout =
                    clients.producerSettings().getOrDefault(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, TIMEOUT_MILLIS);
            open = new Open(
                    id,
                    producers.create(Map.of(
                            ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                            id,
                            ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                            timeout)));
            open.producer().initTransactions();
            open.producer().beginTransaction();
        }
        return open.producer();
    }

    @Override
    public void flush() {
        if (open != null) {
            open.producer().flush();
        }
    }

    @Override
    public void commitNow() {
        commitThrough(Long.MAX_VALUE);
        if (open != null) {
            commit(open.producer());
            open = null;
        }
    }

    @Override
    public List<PreparedTransaction> snapshot(long checkpoint) {
        if (open != null) {
            waiting.add(new Waiting(checkpoint, log.prepared(open.id(), subtask), open.producer()));
            open = null;
        }
        waiting.forEach(each -> reserved.put(each.transaction().id(), checkpoint));
        return waiting.stream().map(Waiting::transaction).toList();
    }

    @Override
    public void checkpointCompleted(long checkpoint) {
        commitThrough(checkpoint);
        reserved.values().removeIf(lastListed -> lastListed < checkpoint);
    }

    /** A producer that is given time to close aborts its transaction, and one that is given none leaves it open. */
    @Override
    public void close() {
        try (log) {
            waiting.forEach(each -> each.producer().close(Duration.ZERO));
        } finally {
            if (open != null) {
                open.producer().close(ABORT_PATIENCE);
            }
        }
    }

    private void commitThrough(long checkpoint) {
        while (!waiting.isEmpty() && waiting.getFirst().checkpoint() <= checkpoint) {
            commit(waiting.getFirst().producer());
            waiting.removeFirst();
        }
    }

    private void commit(KafkaProducer<byte[], byte[]> producer) {
        clients.endpoint().call(() -> {
            producer.commitTransaction();
            return true;
        });
        producer.close(Duration.ZERO);
    }

    private String freeId() {
        int slot = 0;
        while (reserved.containsKey(idPrefix + subtask + "-" + slot)) {
            slot++;
        }
        return idPrefix + subtask + "-" + slot;
    }
}
