package dev.millrace.engine.cluster;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.rest.handler.legacy.messages.ClusterOverviewWithVersion;
import org.jspecify.annotations.Nullable;

/**
 * The REST endpoints of one cluster. A standby passes requests on to the leader, and refuses them until the leader has
 * recovered the jobs, so any that answers will do. Any thread may call it.
 */
final class JobManagers implements AutoCloseable {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration TRUSTED_FOR = Duration.ofMillis(500);

    private record Answer(SharedClient client, ClusterOverviewWithVersion overview, long nanos) {}

    private final String failing;
    private final List<SharedClient> clients = new ArrayList<>();
    private volatile @Nullable Answer latest;

    /** {@code addresses} has commas between them. */
    JobManagers(String addresses, Configuration settings) {
        failing = "cannot reach the Flink cluster at " + addresses;
        try {
            for (String address : addresses.split(",", -1)) {
                clients.add(new SharedClient(configuration(address, settings), address));
            }
        } catch (Exception e) {
            close();
            throw withRemedy(FlinkFailures.explain(failing, e));
        }
    }

    /** The client of one that answered a moment ago. */
    RestClusterClient<String> client() {
        Answer answer = latest;
        if (answer == null || (clients.size() > 1 && System.nanoTime() - answer.nanos() > TRUSTED_FOR.toNanos())) {
            answer = firstAnswer();
        }
        return answer.client();
    }

    /** Fails if none answers. */
    String flinkVersion() {
        return firstAnswer().overview().getVersion();
    }

    @Override
    public void close() {
        clients.forEach(SharedClient::release);
    }

    /** All are asked at once, since a machine that is gone fails only by a timeout. */
    private Answer firstAnswer() {
        CompletableFuture<Answer> first = new CompletableFuture<>();
        AtomicInteger failures = new AtomicInteger();
        for (SharedClient client : clients) {
            CompletableFuture<?> unused = client.getClusterOverview().whenComplete((overview, failure) -> {
                if (failure == null) {
                    first.complete(new Answer(client, overview, System.nanoTime()));
                } else if (failures.incrementAndGet() == clients.size()) {
                    first.completeExceptionally(failure);
                }
            });
        }
        try {
            Answer answer = FlinkFailures.await(first, ANSWER_TIMEOUT, failing);
            latest = answer;
            return answer;
        } catch (MillraceException e) {
            throw withRemedy(e);
        }
    }

    private static Configuration configuration(String address, Configuration settings) {
        URI uri = URI.create("http://" + address);
        Configuration configuration = new Configuration()
                .set(RestOptions.CONNECTION_TIMEOUT, Duration.ofSeconds(3))
                .set(RestOptions.RETRY_MAX_ATTEMPTS, 2)
                .set(RestOptions.RETRY_DELAY, Duration.ofMillis(300));
        configuration.addAll(settings);
        return configuration
                .set(JobManagerOptions.ADDRESS, uri.getHost())
                .set(RestOptions.ADDRESS, uri.getHost())
                .set(RestOptions.PORT, uri.getPort());
    }

    private static MillraceException withRemedy(MillraceException failure) {
        return new MillraceException(
                null,
                requireNonNull(failure.getMessage()),
                failure.remedy()
                        .orElse(
                                "Check that it is up and has a leader, and that millrace.flink.address is its REST address."),
                failure);
    }

    private static final class SharedClient extends RestClusterClient<String> {
        SharedClient(Configuration configuration, String address) throws Exception {
            super(configuration, address);
        }

        @Override
        public void close() {}

        void release() {
            super.close();
        }
    }
}
