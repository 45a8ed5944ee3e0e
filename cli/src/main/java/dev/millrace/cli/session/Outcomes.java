package dev.millrace.cli.session;

import dev.millrace.cli.session.Event.Mark;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.Outcome;
import dev.millrace.engine.Result;
import dev.millrace.engine.client.JobNotices;
import dev.millrace.engine.concurrent.Cancellation;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.StreamingQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Turns what statements give into events: rows, notices, and news of jobs and their problem rows. */
public final class Outcomes {
    private final JobNotices notices;
    private final Map<String, Job> startedJobs = new ConcurrentHashMap<>();

    /** The query for problem rows follows the advice. */
    public Outcomes(String howToSeeProblems) {
        notices = new JobNotices(howToSeeProblems);
    }

    /** Returns once all the rows are given, which for a SELECT on streams may be never. */
    public void give(Outcome outcome, Consumer<Event> events) {
        tell(notices.of(outcome), events);
        Result result = outcome.result();
        if (result instanceof Result.Rows rows) {
            Cancellation cancellation = Cancellation.ofStatement();
            events.accept(new Event.Heading(rows.columns(), false, false, true));
            cancellation.perform(() -> rows.forEachBatch(batch -> {
                cancellation.requireNotCancelled();
                events.accept(new Event.Rows(batch));
            }));
            events.accept(Mark.END_OF_ROWS);
        } else if (result instanceof Result.Streaming running) {
            follow(running.query(), events);
        } else if (result instanceof Result.Started started) {
            startedJobs.put(started.job().id(), started.job());
            events.accept(Mark.READING);
        } else if (result instanceof Result.Ended ended) {
            ended.jobs().forEach(job -> startedJobs.remove(job.id()));
        }
        events.accept(Mark.END_OF_STATEMENT);
    }

    /** For the jobs that started and that no statement ended. */
    void tellRemainingProblems(Consumer<Event> events) {
        for (Job job : List.copyOf(startedJobs.values())) {
            startedJobs.remove(job.id());
            tell(notices.atEnd(job), events);
        }
    }

    /** To cancel it is the usual way to end such a result, so that ends it in good order. */
    private void follow(StreamingQuery query, Consumer<Event> events) {
        Cancellation cancellation = Cancellation.ofStatement();
        try (query) {
            if (!query.isBounded()) {
                events.accept(Mark.READING);
            }
            events.accept(new Event.Heading(query.columns(), query.isUpdating(), true, query.endsByItself()));
            for (Optional<Batch> batch = next(query, cancellation);
                    batch.isPresent();
                    batch = next(query, cancellation)) {
                events.accept(new Event.Rows(batch.get()));
                query.drain().forEach(more -> events.accept(new Event.Rows(more)));
                events.accept(Mark.PAUSE);
            }
            events.accept(Mark.END_OF_ROWS);
        }
        tell(notices.atEnd(query), events);
        cancellation.requireNotCancelled();
    }

    private static Optional<Batch> next(StreamingQuery query, Cancellation cancellation) {
        try {
            return cancellation.run(query::next);
        } catch (MillraceException e) {
            if (cancellation.isCancelled()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static void tell(List<String> texts, Consumer<Event> events) {
        texts.forEach(text -> events.accept(new Event.Notice(text)));
    }
}
