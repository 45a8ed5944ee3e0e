package dev.millrace.cli.session;

import dev.millrace.core.connect.PrintedLines;
import dev.millrace.core.error.ErrorReport;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.thread.Daemons;
import dev.millrace.engine.Engine;
import dev.millrace.engine.Result;
import dev.millrace.engine.Session;
import dev.millrace.engine.cluster.Polling;
import dev.millrace.engine.concurrent.Cancellation;
import dev.millrace.engine.editing.Completions;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.JobGroup;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A session on this process's engine, for its own command or for one that has attached. */
final class LocalSession implements HomeSession {
    private static final Duration ENDING_PATIENCE = Duration.ofSeconds(10);

    private final Engine engine;
    private final Session session;
    private final Terms terms;
    private final boolean ownsHome;
    private final Consumer<Event> betweenCalls;
    private final Outcomes outcomes;
    private final JobGroup jobs = new JobGroup(warning -> tell(new Event.Notice(warning)));
    private final PrintedLines.Reader printed = this::takePrinted;
    private final Set<MillraceException> toldFailures = new HashSet<>();
    private final ReentrantLock executing = new ReentrantLock();
    private final ReadWriteLock telling = new ReentrantReadWriteLock();

    private volatile Cancellation cancellation = new Cancellation();
    private volatile @Nullable Consumer<Event> duringCall;
    private volatile boolean stopping;
    private volatile boolean closed;

    /** If it is the owner's own, no job that it finds running would outlast it. */
    LocalSession(Engine engine, Terms terms, boolean ownsHome, Consumer<Event> betweenCalls) {
        this.engine = engine;
        this.terms = terms;
        this.ownsHome = ownsHome;
        this.betweenCalls = betweenCalls;
        this.outcomes = new Outcomes(terms.howToSeeProblems());
        this.session = engine.newSession(
                ownsHome ? Map.of() : terms.settings(), terms.bounded(), notice -> tell(new Event.Notice(notice)));
        PrintedLines.add(printed);
        Daemons.start("job-watch", this::watch);
    }

    @Override
    public void execute(Script script, Consumer<Event> events) {
        executing.lock();
        try {
            Cancellation own = new Cancellation();
            cancellation = own;
            cancelIfEnding();
            duringCall = events;
            own.govern(() -> jobs.gather(() -> session.execute(script, outcome -> {
                if (outcome.result() instanceof Result.Started started) {
                    jobs.add(started.job());
                }
                outcomes.give(outcome, events);
                // Jobs take a while to stop, and no further statement may begin meanwhile.
                cancelIfEnding();
            })));
        } finally {
            endCall();
            executing.unlock();
        }
    }

    @Override
    public void cancel() {
        cancellation.cancel(new MillraceException("the statement was cancelled"));
    }

    @Override
    public String database() {
        return session.database();
    }

    @Override
    public Completions complete(String text, int cursor) {
        return session.complete(text, cursor);
    }

    @Override
    public String defaultBrokers() {
        return engine.defaultBrokers(session);
    }

    @Override
    public int runningJobs() {
        return jobs.running().size();
    }

    @Override
    public void awaitJobs(Consumer<Event> events) {
        duringCall = events;
        try {
            Polling.until(() -> closed || !jobs.look(), Polling.FOR_EVER);
        } finally {
            endCall();
        }
    }

    @Override
    public void requireNoFailedJob() {
        jobs.look();
        jobs.failures().stream().findFirst().ifPresent(failure -> {
            throw failure;
        });
    }

    @Override
    public int stopJobs(Consumer<Event> events) {
        stopping = true;
        // A job that a statement waits for is stopped first, so that it can go on from there.
        int stopped = stopRunning();
        cancel();
        Polling.until(() -> !executing.isLocked(), ENDING_PATIENCE);
        // A start that was under way may have got through.
        stopped += stopRunning();
        outcomes.tellRemainingProblems(events);
        return stopped;
    }

    @Override
    public void close() {
        closed = true;
        cancel();
        PrintedLines.remove(printed);
    }

    private void cancelIfEnding() {
        if (stopping || closed) {
            cancel();
        }
    }

    /** Waits for the events that are on their way, since nobody reads what follows a call's answer. */
    private void endCall() {
        telling.writeLock().lock();
        try {
            duringCall = null;
        } finally {
            telling.writeLock().unlock();
        }
    }

    private int stopRunning() {
        List<Job> own = jobs.running().stream()
                .filter(job -> ownsHome || jobs.started(job))
                .toList();
        jobs.stop(own);
        return own.size();
    }

    private boolean takePrinted(String job, String lines, boolean standardError) {
        boolean own = jobs.startedWriter(job);
        if (own) {
            tell(new Event.Printed(lines, standardError));
        }
        return own;
    }

    /** With a call's own events if one is running, so that they keep their order. */
    private void tell(Event event) {
        telling.readLock().lock();
        try {
            Objects.requireNonNullElse(duringCall, betweenCalls).accept(event);
        } catch (Wire.BrokenException e) {
            // The attached command has gone, which must not fail a job.
        } finally {
            telling.readLock().unlock();
        }
    }

    private void watch() {
        Polling.until(
                () -> {
                    try {
                        lookAtJobs();
                    } catch (RuntimeException e) {
                        LoggerFactory.getLogger(LocalSession.class).info("Cannot look at the jobs", e);
                    }
                    return closed;
                },
                Polling.FOR_EVER);
    }

    private void lookAtJobs() {
        jobs.look();
        if (terms.purpose() == Terms.Purpose.SHELL) {
            // A run gives the cause when it ends.
            jobs.failures().stream()
                    .filter(toldFailures::add)
                    .forEach(failure -> tell(new Event.Notice(ErrorReport.render(failure))));
            jobs.progress().ifPresent(text -> tell(new Event.Progress(text)));
        }
    }
}
