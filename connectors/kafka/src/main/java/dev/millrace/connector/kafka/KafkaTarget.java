package dev.millrace.connector.kafka;

import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes a message for each row.
 *
 * @param fixed whether each writer keeps to one partition, so that its rows stay in order. If not, the producer chooses,
 *     by the key if there is one
 * @param transactionPrefix what transactional ids begin with; null for delivery at least once
 */
record KafkaTarget(
        Clients clients,
        Subscription topics,
        MessageLayout layout,
        boolean fixed,
        @Nullable String transactionPrefix) implements Target {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaTarget.class);

    KafkaTarget {
        Map<String, String> settings = clients.producerSettings();
        boolean idempotent = List.of("all", "-1")
                        .contains(settings.getOrDefault("acks", "all").strip())
                && !settings.getOrDefault("enable.idempotence", "").strip().equalsIgnoreCase("false")
                && !settings.getOrDefault("retries", "").strip().equals("0");
        if (transactionPrefix != null && !idempotent) {
            throw new MillraceException(
                    "delivery exactly once needs Kafka's idempotent producer",
                    "Leave out the producer's acks, retries and enable.idempotence.");
        }
    }

    @Override
    public Writer open(Context context) {
        commitRestored(context);
        Publisher publisher = new Publisher(
                clients,
                topics.names(),
                producers -> transactionPrefix == null
                        ? new AtLeastOnce(producers)
                        : new ExactlyOnce(clients, producers, transactionPrefix, context));
        return new TopicWriter(this, publisher, context.subtask());
    }

    /** Each writer answers for the forerunners whose numbers fall to it, even if the job has since given up transactions. */
    private void commitRestored(Context context) {
        List<PreparedTransaction> inherited = PreparedTransaction.read(context.restored()).stream()
                .filter(transaction -> transaction.subtask() % context.parallelism() == context.subtask())
                .toList();
        if (inherited.isEmpty()) {
            return;
        }
        try (TransactionLog log = new TransactionLog(clients)) {
            List<String> lost = new ArrayList<>();
            for (PreparedTransaction transaction : inherited) {
                if (!log.commit(transaction)) {
                    lost.add(transaction.id());
                }
            }
            String problem = "rows of the last checkpoint are lost: " + clients + " aborted transaction "
                    + String.join(", ", lost)
                    + ", as it does when a job is down for longer than transaction.timeout.ms";
            if (!lost.isEmpty() && transactionPrefix != null) {
                throw new MillraceException(
                        problem,
                        "Start the job anew, or resume it once with at-least-once delivery to go on without them.");
            } else if (!lost.isEmpty()) {
                LOG.warn("{}", problem);
            }
        }
    }
}
