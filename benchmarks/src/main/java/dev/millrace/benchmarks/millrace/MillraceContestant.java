package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.trial.Contestant;
import dev.millrace.benchmarks.trial.Trial;
import dev.millrace.benchmarks.trial.Updates;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.engine.Engine;
import dev.millrace.engine.EngineOptions;
import dev.millrace.engine.Result;
import dev.millrace.engine.Session;
import dev.millrace.engine.cluster.LocalServices;
import dev.millrace.engine.job.Job;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * Runs trials as {@code millrace run} does, each in a new home, on a cluster that stays up between them. All are
 * {@code --bounded} but those whose table is updated, or that are told when to stop.
 */
public final class MillraceContestant implements Contestant {
    private final LocalServices services;

    private MillraceContestant(Path directory) {
        services = new LocalServices(directory, Map.of());
        services.flink();
    }

    public static void main(String[] arguments) {
        Path directory = Path.of(arguments[0]);
        Contestant.serve(directory, () -> new MillraceContestant(directory));
    }

    @Override
    public Callable<Finished> prepare(Trial trial, Path directory) {
        Updates updates = trial.updates();
        boolean bounded = updates == null && trial.stopFile() == null;
        Engine engine = Engine.open(EngineOptions.of(directory)
                .withBounded(bounded)
                .withSettings(trial.settings())
                .withSharedServices(services));
        Session session = engine.newSession();
        trial.definitions().forEach(definition -> execute(session, definition));
        return () -> {
            try (engine) {
                Result result = execute(session, trial.insert());
                if (bounded) {
                    return finished(((Result.Ended) result).jobs().get(0));
                }
                Job job = ((Result.Started) result).job();
                if (updates == null) {
                    trial.awaitStop(() -> requireRunning(job));
                    return finished(job);
                }
                follow(job, updates);
                Finished finished = finished(job);
                engine.abandon();
                updates.undo();
                return finished;
            }
        };
    }

    /** Flink reads a table's snapshot within its job, so ours counts too. Planning does not, on either side. */
    private static Finished finished(Job job) {
        return new Finished(job.preparationTime().plus(job.runTime()), job.completedCheckpoints());
    }

    private static void follow(Job job, Updates updates) throws Exception {
        var unused = updates.applyAndAwaitOutput(new Updates.Follower() {
            // It was taken before the job was submitted.
            @Override
            public boolean hasReadSnapshot() {
                return true;
            }

            @Override
            public boolean hasOnlyTheBinlogToWaitFor() {
                return false;
            }

            @Override
            public void requireRunning() {
                MillraceContestant.requireRunning(job);
            }
        });
    }

    private static void requireRunning(Job job) {
        if (job.hasEnded() || job.lastRestart().isPresent()) {
            throw job.failure()
                    .orElseGet(() -> new MillraceException(job.lastRestart().orElse("the job has ended")));
        }
    }

    private static Result execute(Session session, String statement) {
        List<Result> results = new ArrayList<>();
        session.execute(new Script("benchmark", statement), outcome -> results.add(outcome.result()));
        return results.get(0);
    }
}
