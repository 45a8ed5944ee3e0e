package dev.millrace.cli.session;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.thread.Daemons;
import dev.millrace.engine.editing.Completions;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A session in another process, which owns the home. */
final class AttachedSession implements HomeSession {
    private static final Duration LAST_EVENTS_PATIENCE = Duration.ofSeconds(2);

    private final Path home;
    private final HomeSocket socket;
    private final Wire first;
    private final Wire.Welcome welcome;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private AttachedSession(Path home, HomeSocket socket, Wire first, Wire.Welcome welcome) {
        this.home = home;
        this.socket = socket;
        this.first = first;
        this.welcome = welcome;
    }

    /** Nothing if no owner answers. */
    static Optional<AttachedSession> open(Path home, Terms terms, Consumer<Event> betweenCalls) {
        HomeSocket socket = new HomeSocket(home);
        Wire first = socket.connect().orElse(null);
        if (first == null) {
            return Optional.empty();
        }
        try {
            first.send(terms);
            AttachedSession session =
                    new AttachedSession(home, socket, first, (Wire.Welcome) first.awaitReply(betweenCalls));
            Daemons.start("attach-listener", () -> session.listen(betweenCalls));
            return Optional.of(session);
        } catch (Wire.BrokenException e) {
            first.close();
            if (e.isOtherVersion()) {
                throw new MillraceException(
                        "the home " + home + " is in use by another version of Millrace",
                        "Attach with that version, or stop it first.");
            }
            return Optional.empty();
        } catch (RuntimeException e) {
            first.close();
            throw e;
        }
    }

    Wire.Welcome owner() {
        return welcome;
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    @Override
    public void execute(Script script, Consumer<Event> events) {
        call(new Call.Execute(script), events);
    }

    @Override
    public void cancel() {
        call(Call.Plain.CANCEL);
    }

    @Override
    public String database() {
        return (String) call(Call.Plain.DATABASE);
    }

    @Override
    public Completions complete(String text, int cursor) {
        return (Completions) call(new Call.Complete(text, cursor));
    }

    @Override
    public String defaultBrokers() {
        return (String) call(Call.Plain.DEFAULT_BROKERS);
    }

    @Override
    public int runningJobs() {
        return (Integer) call(Call.Plain.RUNNING_JOBS);
    }

    @Override
    public void awaitJobs(Consumer<Event> events) {
        call(Call.Plain.AWAIT_JOBS, events);
    }

    @Override
    public void requireNoFailedJob() {
        call(Call.Plain.REQUIRE_NO_FAILED_JOB);
    }

    @Override
    public int stopJobs(Consumer<Event> events) {
        return (Integer) call(Call.Plain.STOP_JOBS, events);
    }

    @Override
    public void close() {
        first.endSending();
        ended.completeOnTimeout(true, LAST_EVENTS_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        first.close();
    }

    private void listen(Consumer<Event> events) {
        try {
            first.awaitReply(events);
        } catch (Wire.BrokenException e) {
            // The session is over, and the next call says so.
        } finally {
            ended.complete(true);
        }
    }

    private Serializable call(Call call) {
        return call(call, event -> {});
    }

    private Serializable call(Call call, Consumer<Event> events) {
        try (Wire wire = socket.connect().orElseThrow(this::ownerEnded)) {
            wire.send(new Wire.Request(welcome.session(), call));
            return wire.awaitReply(events);
        } catch (Wire.BrokenException e) {
            throw ownerEnded();
        }
    }

    private MillraceException ownerEnded() {
        return new MillraceException(
                "process " + welcome.process() + ", which owned the home " + home + ", has stopped",
                "Run the same statements again to resume their jobs.");
    }
}
