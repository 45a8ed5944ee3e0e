package dev.millrace.console;

import dev.millrace.catalog.Application;
import dev.millrace.console.http.Call;
import dev.millrace.console.status.Metrics;
import dev.millrace.console.status.SharedStatus;
import dev.millrace.engine.JobBoard;
import dev.millrace.engine.client.Clients;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The status of jobs, for people and for Prometheus, and their starts and stops. */
final class JobEndpoints {
    /** {@code job} is a STREAMJOB's name, or a bare INSERT's id. */
    record Choice(String job, @Nullable String application) {}

    private final JobBoard board;
    private final Clients clients;
    private final SharedStatus status;

    JobEndpoints(JobBoard board, Clients clients) {
        this.board = board;
        this.clients = clients;
        status = new SharedStatus(board::statuses);
    }

    void addTo(Api api) {
        // A job that fails is no reason to restart the server, so this asks nothing of jobs.
        api.forAnyone("GET /health", call -> Map.of("status", "ok"));
        api.forUsers("GET /metrics", (call, user) -> Metrics.of(status.get(), clients));
        api.forUsers("GET /api/jobs", (call, user) -> status.get().json());
        api.forWriters("POST /api/jobs/start", (call, user) -> act(call, board::start));
        api.forWriters("POST /api/jobs/stop", (call, user) -> act(call, board::stop));
    }

    private Object act(Call call, BiFunction<String, String, List<String>> action) {
        Choice choice = call.body(Choice.class);
        try {
            String application = Objects.requireNonNullElse(choice.application(), Application.DEFAULT);
            return Map.of("notices", action.apply(application, choice.job()));
        } finally {
            status.invalidate();
        }
    }
}
