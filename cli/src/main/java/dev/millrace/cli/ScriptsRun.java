package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.print.OutputFormat;
import dev.millrace.cli.session.Event;
import dev.millrace.cli.session.HomeAccess;
import dev.millrace.cli.session.HomeSession;
import dev.millrace.cli.session.Terms;
import dev.millrace.connector.kafka.Topics;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs scripts in a home, as its owner or attached to that, and stays up while their jobs run. */
final class ScriptsRun {
    private final Workspace workspace;
    private final StopSignal signal;
    private final Terms terms;
    private final PlainDisplay display;
    private List<TopicInput> inputs = List.of();
    private MessageOptions inputOptions = new MessageOptions();
    private boolean detach;

    private volatile @Nullable HomeSession opened;
    private volatile boolean scriptsEnded;

    ScriptsRun(Workspace workspace, StopSignal signal, Terms terms, OutputFormat format) {
        this.workspace = workspace;
        this.signal = signal;
        this.terms = terms;
        this.display =
                new PlainDisplay(format, signal, terms.sandbox() && !terms.bounded() ? this::tellBroker : () -> {});
    }

    /** Loads topics before the first script. */
    ScriptsRun loading(List<TopicInput> topics, MessageOptions options) {
        inputs = topics;
        inputOptions = options;
        return this;
    }

    /** Whether it ends with its scripts, and leaves their jobs to the home's owner. */
    ScriptsRun detaching(boolean leavesJobs) {
        detach = leavesJobs;
        return this;
    }

    /** Returns the exit status. The scripts are read before the home is opened, which may wait for typing. */
    int run(Supplier<List<Script>> read) {
        List<Script> scripts = new ArrayList<>();
        if (!signal.outlasts(() -> scripts.addAll(read.get()))) {
            return HomeCommand.FAILED;
        }
        try (HomeAccess home = HomeAccess.open(workspace, terms, display, signal::isRaised)) {
            if (detach && home.isOwner()) {
                throw new MillraceException(
                        "--detach leaves jobs to the process that owns the home, and none owns " + workspace.home(),
                        "Start one with: " + Console.command("server"));
            }
            opened = home.session();
            home.directoryNotice().ifPresent(Console::tell);
            // A failure is told at once, though the owner may then stay up for others.
            int status = HomeCommand.reporting(workspace, () -> run(scripts, home));
            home.awaitGuests(display, signal::isRaised);
            return status;
        }
    }

    /** Stops those that the session started, and says so. */
    static void stopJobs(HomeSession session, Consumer<Event> display, Workspace workspace) {
        int stopped = session.stopJobs(display);
        if (stopped > 0) {
            Console.tell("Stopped " + Console.count(stopped, "job") + "."
                    + (workspace.isTemporary() ? "" : " Run the same script to resume."));
        }
    }

    static void tellOfJobsLeft(HomeSession session) {
        int running = session.runningJobs();
        if (running > 0) {
            Console.tell("Left " + Console.count(running, "job") + " running in the process that owns the home.");
        }
    }

    private int run(List<Script> scripts, HomeAccess home) {
        HomeSession session = home.session();
        boolean complete = false;
        try {
            // A SELECT on streams has no other end than the signal, unless its input is bounded.
            complete = signal.outlasts(() -> execute(scripts, home))
                    || scriptsEnded
                    || (display.isStreaming() && !terms.bounded());
        } finally {
            if (signal.isRaised()) {
                Console.tell("Stopping...");
            }
            if (!(detach && scriptsEnded) && !home.isLost()) {
                stopJobs(session, display, workspace);
            }
        }
        tellOfJobsLeft(session);
        // A job that failed, even while stopping, fails the run.
        session.requireNoFailedJob();
        if (!complete) {
            Console.tell("Stopped before the end of the script.");
        }
        return complete ? HomeCommand.DONE : HomeCommand.FAILED;
    }

    private void execute(List<Script> scripts, HomeAccess home) {
        HomeSession session = home.session();
        if (!inputs.isEmpty()) {
            home.warmUp();
            TopicInput.load(inputs, inputOptions, new Topics(session.defaultBrokers()));
        }
        for (Script script : scripts) {
            signal.check();
            session.execute(script, display);
        }
        scriptsEnded = true;
        if (!inputs.isEmpty()) {
            TopicInput.tellOfUnloadedTopics(inputs, new Topics(session.defaultBrokers()));
        }
        int running = detach ? 0 : session.runningJobs();
        if (running > 0) {
            Console.tell(Console.count(running, "job") + " running. Press Ctrl-C to stop.");
            session.awaitJobs(display);
        }
    }

    private void tellBroker() {
        String address = requireNonNull(opened).defaultBrokers();
        Console.tell("The sandbox's broker is at " + address + ". Send it lines with: "
                + Console.command("produce", "--broker", address, "TOPIC"));
    }
}
