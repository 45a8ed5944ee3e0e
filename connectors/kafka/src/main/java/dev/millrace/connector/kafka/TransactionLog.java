package dev.millrace.connector.kafka;

import dev.millrace.core.error.MillraceException;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.utils.ProducerIdAndEpoch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the brokers know of transactions, and the ending of those whose producers are gone. It needs Kafka 3.0. */
final class TransactionLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionLog.class);

    private final Clients clients;
    private final Admin admin;

    TransactionLog(Clients clients) {
        this.clients = clients;
        this.admin = clients.admin();
    }

    /** The transaction that is open under an id, all of whose messages are acknowledged. */
    PreparedTransaction prepared(String id, int subtask) {
        TransactionDescription found = describe(id);
        if (found == null || found.state() != TransactionState.ONGOING) {
            throw new MillraceException(
                    clients + " aborted transaction " + id + " before its checkpoint",
                    "Take checkpoints more often than transaction.timeout.ms.");
        }
        return new PreparedTransaction(id, subtask, found.producerId(), found.producerEpoch());
    }

    /** Commits it, unless that has been done. False if the broker aborted it. */
    boolean commit(PreparedTransaction transaction) {
        TransactionDescription found = describe(transaction.id());
        if (found == null) {
            LOG.warn("{} has forgotten transaction {}, which is taken to be committed", clients, transaction.id());
            return true;
        } else if (found.state() != TransactionState.ONGOING) {
            return found.state() == TransactionState.PREPARE_COMMIT
                    || found.state() == TransactionState.COMPLETE_COMMIT;
        } else if (found.producerId() != transaction.producerId() || found.producerEpoch() != transaction.epoch()) {
            return false;
        }
        KafkaProducer<byte[], byte[]> producer =
                clients.producer(Map.of(), Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transaction.id()));
        try {
            return clients.endpoint().call(() -> {
                resume(producer, transaction);
                producer.commitTransaction();
                return true;
            });
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    /** Aborts the open transactions with such ids, and fences their producers. */
    void abort(Predicate<String> ids) {
        clients.endpoint().call(() -> {
            ListTransactionsOptions open =
                    new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
            List<String> chosen = admin.listTransactions(open).all().get().stream()
                    .map(TransactionListing::transactionalId)
                    .filter(ids)
                    .toList();
            if (!chosen.isEmpty()) {
                admin.fenceProducers(chosen).all().get();
            }
            return true;
        });
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private @Nullable TransactionDescription describe(String id) {
        return clients.endpoint()
                .call(() -> {
                    try {
                        return Optional.of(admin.describeTransactions(List.of(id))
                                .description(id)
                                .get());
                    } catch (ExecutionException e) {
                        if (e.getCause() instanceof TransactionalIdNotFoundException) {
                            return Optional.<TransactionDescription>empty();
                        }
                        throw e;
                    }
                })
                .orElse(null);
    }

    /** Kafka's client has no call for this: the only way in that it offers aborts the open transaction. */
    private static void resume(KafkaProducer<?, ?> producer, PreparedTransaction transaction)
            throws ReflectiveOperationException {
        Object manager = field(producer, "transactionManager").get(producer);
        Field state = field(manager, "currentState");
        Object inTransaction = Arrays.stream(state.getType().getEnumConstants())
                .filter(constant -> constant.toString().equals("IN_TRANSACTION"))
                .findFirst()
                .orElseThrow();
        synchronized (manager) {
            field(manager, "producerIdAndEpoch")
                    .set(manager, new ProducerIdAndEpoch(transaction.producerId(), (short) transaction.epoch()));
            field(manager, "transactionStarted").set(manager, true);
            // Else, having learnt of a newer protocol, it starts a new epoch after the commit, which erases the record
            // of it.
            field(manager, "latestFinalizedFeaturesEpoch").set(manager, Long.MAX_VALUE);
            state.set(manager, inTransaction);
        }
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
