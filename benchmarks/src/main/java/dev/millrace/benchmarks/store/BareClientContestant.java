package dev.millrace.benchmarks.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Contestant;
import dev.millrace.benchmarks.trial.Tally;
import dev.millrace.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Runs trials whose one statement is a {@link BareLoop} as JSON. The time includes connecting, as a job's does. */
public final class BareClientContestant implements Contestant {
    public static void main(String[] arguments) {
        Contestant.serve(Path.of(arguments[0]), BareClientContestant::new);
    }

    public static Trial trial(BareLoop loop) throws JsonProcessingException {
        return new Trial(Map.of(), List.of(new ObjectMapper().writeValueAsString(loop)), 0);
    }

    @Override
    public Callable<Finished> prepare(Trial trial, Path directory) throws IOException {
        BareLoop loop = new ObjectMapper().readValue(trial.insert(), BareLoop.class);
        return () -> {
            long start = System.nanoTime();
            Checksum output = loop.run();
            Tally.open().add(output.rows(), output.sum());
            return new Finished(Duration.ofNanos(System.nanoTime() - start), 0);
        };
    }
}
