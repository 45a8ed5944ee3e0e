package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types the tutorial's commands, and compares what they print with what the page shows. */
class TutorialIT {
    private static final Pattern COMMAND_AND_OUTPUT =
            Pattern.compile("(?s)```sh\n(.*?)\n```(?:\\s*```text\n(.*?)```)?");
    private static final String SERVER = "./millrace server";

    private final Deque<Launch> servers = new ArrayDeque<>();

    @TempDir
    Path directory;

    @Test
    void printsWhatThePageShows() throws Exception {
        String page = Files.readString(Launch.ROOT.resolve("docs/tutorial.md"));
        List<MatchResult> steps = COMMAND_AND_OUTPUT.matcher(page).results().toList();
        assertThat(steps.stream().filter(step -> step.group(2) != null))
                .isNotEmpty()
                .hasSize(page.split("```text").length - 1);

        for (MatchResult step : steps) {
            if (step.group(1).equals(SERVER)) {
                restartServer();
            } else if (step.group(2) == null) {
                run(step.group(1));
            } else {
                awaitOutput(step.group(1), step.group(2));
            }
        }
    }

    @AfterEach
    void stopServers() throws Exception {
        try {
            stopServer();
        } finally {
            servers.forEach(Launch::close);
        }
    }

    private void restartServer() throws Exception {
        stopServer();
        servers.push(new Launch(
                directory, "exec " + SERVER + " --set millrace.server.port=0 --set millrace.console.port=0"));
        servers.element().await("Ready");
    }

    private void stopServer() throws Exception {
        if (!servers.isEmpty()) {
            servers.element().signal("INT").results();
        }
    }

    /** A test types faster than a job works, so it asks again as a reader would. */
    private void awaitOutput(String query, String expected) throws Exception {
        long deadline = System.nanoTime() + Launch.PATIENCE.toNanos();
        String printed = run(query);
        while (!printed.equals(expected) && System.nanoTime() - deadline < 0) {
            printed = run(query);
        }
        assertThat(printed).as(query).isEqualTo(expected);
    }

    private String run(String command) throws Exception {
        try (Launch launch = new Launch(directory, command)) {
            return launch.end().results();
        }
    }
}
