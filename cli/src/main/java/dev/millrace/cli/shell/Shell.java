package dev.millrace.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cli.Console;
import dev.millrace.cli.print.Cells;
import dev.millrace.cli.print.OutputFormat;
import dev.millrace.cli.session.Event;
import dev.millrace.cli.session.HomeAccess;
import dev.millrace.cli.session.HomeSession;
import dev.millrace.cli.session.ReportedFailure;
import dev.millrace.cli.session.Terms;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.thread.Daemons;
import dev.millrace.engine.editing.Completions;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jline.utils.AttributedStyle;

/** Reads statements at a prompt and runs them. The prompt comes first, and the home opens behind it. */
public final class Shell implements AutoCloseable {
    private static final String PROVIDER = TerminalBuilder.PROP_PROVIDER_JNI;
    private static final Duration REFRESH = Duration.ofMillis(100);
    private static final Duration COMPLETION_PATIENCE = Duration.ofSeconds(2);
    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(5);

    private final HomeAccess.Place place;
    private final Terms terms;
    private final Function<String, Script> readFile;
    private final Terminal terminal;
    private final Attributes original;
    private final LineReader reader;
    private final Screen screen;
    private final boolean resultsOnScreen = isTerminal(SystemStream.Output);
    private final AtomicInteger interrupts = new AtomicInteger();

    private volatile CompletableFuture<HomeAccess> home;
    private volatile boolean closed;
    private OutputFormat format;
    private String database = "default";

    /** {@code readFile} reads the script that {@code source} names. */
    public Shell(HomeAccess.Place place, Terms terms, OutputFormat format, Function<String, Script> readFile) {
        this.place = place;
        this.terms = terms;
        this.format = format;
        this.readFile = readFile;
        try {
            // Asking the terminal what it can do would delay the prompt.
            terminal = TerminalBuilder.builder()
                    .system(true)
                    .provider(PROVIDER)
                    .encoding(UTF_8)
                    .graphemeCluster(false)
                    .build();
        } catch (IOException e) {
            throw new MillraceException(null, "cannot use the terminal: " + e.getMessage(), "Use millrace run.", e);
        }
        original = terminal.getAttributes();
        boolean colored = System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
        reader = Editor.open(terminal, place.home().resolve("history"), colored, this::complete);
        screen = new Screen(reader, colored);
        home = open();
    }

    /** Whether someone can type, and see what they type. */
    public static boolean hasTerminal() {
        return isTerminal(SystemStream.Input) && (isTerminal(SystemStream.Output) || isTerminal(SystemStream.Error));
    }

    /** Returns when the user leaves. Throws if the home cannot be opened. */
    public void converse() {
        // What is typed or pasted while a statement runs waits unseen for the next prompt.
        Attributes quiet = new Attributes(original);
        quiet.setLocalFlags(EnumSet.of(Attributes.LocalFlag.ECHO, Attributes.LocalFlag.ICANON), false);
        quiet.setControlChar(Attributes.ControlChar.VMIN, 1);
        terminal.setAttributes(quiet);
        terminal.handle(Terminal.Signal.INT, signal -> interrupts.incrementAndGet());
        Thread conversing = Thread.currentThread();
        CompletableFuture<HomeAccess> first = home;
        var unused = first.whenComplete((opened, failure) -> {
            if (failure != null) {
                conversing.interrupt();
            }
        });
        screen.print(
                "Millrace shell. End each statement with a semicolon. Type help for more, and exit to leave.",
                Screen.FAINT);
        boolean staying = true;
        while (staying && !closed) {
            try {
                staying = obey(reader.readLine(prompt()));
            } catch (UserInterruptException e) {
                if (first.isCompletedExceptionally()) {
                    Thread.interrupted();
                    throw new ReportedFailure(place.explain(first.handle((opened, failure) -> failure.getCause())
                            .join()));
                }
            } catch (EndOfFileException e) {
                staying = false;
            }
        }
    }

    /** Gives the terminal back as it was. Any thread may call it. */
    @Override
    public void close() throws IOException {
        closed = true;
        terminal.close();
    }

    /** For the caller to end, once the shell is closed. Nothing if it could not be opened. */
    public Optional<HomeAccess> home() {
        return home.handle((opened, failure) -> Optional.ofNullable(opened)).join();
    }

    private String prompt() {
        return "millrace"
                + (database.equals("default")
                        ? ""
                        : ":" + Cells.harmless(database).replace("%", "%%")) + "> ";
    }

    /** Returns whether to go on. */
    private boolean obey(String text) {
        Directive directive = Directive.of(text).orElse(null);
        try {
            if (directive == null) {
                return text.isBlank() || execute(new Script("input", text));
            }
            switch (directive.kind()) {
                case HELP -> screen.print(Directive.HELP, AttributedStyle.DEFAULT);
                case FORMAT -> format = format(directive.argument());
                case SOURCE -> {
                    return execute(readFile.apply(directive.argument()));
                }
                case EXIT -> {
                    return false;
                }
            }
        } catch (MillraceException | ReportedFailure e) {
            screen.print(place.explain(e), Screen.ERROR);
        }
        return true;
    }

    /** Returns false if the user leaves rather than wait for a statement that does not end. */
    private boolean execute(Script script) {
        ScriptDisplay display = new ScriptDisplay(screen, format, resultsOnScreen);
        interrupts.set(0);
        CompletableFuture<HomeAccess> opening = current();
        CompletableFuture<Optional<Throwable>> ended = opening.thenAcceptAsync(
                        opened -> {
                            if (interrupts.get() == 0) {
                                opened.session().execute(script, display);
                            }
                        },
                        Shell::inBackground)
                .handle((done, failure) -> Optional.ofNullable(failure).map(Throwable::getCause));
        boolean staying = follow(ended, display);
        display.end();
        Throwable failure = ended.getNow(Optional.empty()).orElse(null);
        if (failure instanceof Console.ClosedPipeException closedPipe) {
            throw closedPipe;
        } else if (failure != null && interrupts.get() == 0) {
            screen.print(place.explain(failure), Screen.ERROR);
        } else if (failure != null && !display.isStreaming()) {
            screen.print("Cancelled.", Screen.FAINT);
        }
        session().ifPresent(session -> database = session.database());
        return staying;
    }

    private boolean follow(CompletableFuture<?> ended, ScriptDisplay display) {
        while (interrupts.get() == 0 && !endsWithin(ended, REFRESH)) {
            display.refresh("Ctrl-C " + (display.isStreaming() ? "ends it" : "cancels"));
        }
        long cancelledNanos = System.nanoTime();
        while (!ended.isDone()) {
            // Again and again, since the first may have come before the script did.
            session().ifPresent(HomeSession::cancel);
            boolean stuck = System.nanoTime() - cancelledNanos > CANCEL_PATIENCE.toNanos();
            if (!stuck) {
                interrupts.set(1);
            } else if (interrupts.get() > 1) {
                return false;
            }
            display.refresh(stuck ? "still stopping; Ctrl-C leaves the shell" : "stopping");
            endsWithin(ended, REFRESH);
        }
        return true;
    }

    private static boolean endsWithin(CompletableFuture<?> work, Duration patience) {
        return work.thenApply(done -> true)
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private Completions complete(String text, int cursor) {
        Completions none = new Completions(cursor, List.of());
        // The reader is locked meanwhile, and whoever is opening the home may be waiting to print.
        endsWithin(home.handle((opened, failure) -> true), COMPLETION_PATIENCE);
        try {
            return session().map(session -> session.complete(text, cursor)).orElse(none);
        } catch (MillraceException | ReportedFailure e) {
            // The next statement will tell what is wrong.
            return none;
        }
    }

    /** The session, if it is open now. */
    private Optional<HomeSession> session() {
        return home.isDone() ? home().filter(opened -> !opened.isLost()).map(HomeAccess::session) : Optional.empty();
    }

    /** Opens the home again if its owner has stopped. */
    private CompletableFuture<HomeAccess> current() {
        if (home.isDone() && session().isEmpty()) {
            home().ifPresent(lost -> {
                lost.close();
                screen.print(
                        "The process that owned the home has stopped. This is a new session, without the earlier USE and SET.",
                        AttributedStyle.DEFAULT);
            });
            home = open();
        }
        return home;
    }

    private CompletableFuture<HomeAccess> open() {
        return CompletableFuture.supplyAsync(
                () -> {
                    HomeAccess opened = HomeAccess.open(place, terms, this::showAside, () -> closed);
                    opened.owner()
                            .ifPresent(process -> showAside(
                                    new Event.Notice("Attached to process " + process + ", which owns the home.")));
                    opened.directoryNotice().ifPresent(notice -> showAside(new Event.Notice(notice)));
                    return opened;
                },
                Shell::inBackground);
    }

    private void showAside(Event event) {
        if (!closed) {
            ScriptDisplay.showAside(screen, event);
        } else if (event instanceof Event.Notice notice) {
            Console.tell(notice.text());
        }
    }

    private static OutputFormat format(String name) {
        return Stream.of(OutputFormat.values())
                .filter(format -> format.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> new MillraceException(
                        "there is no format '" + name + "'", "Write format table, format csv or format json."));
    }

    private static boolean isTerminal(SystemStream stream) {
        try {
            return TerminalProvider.load(PROVIDER).isSystemStream(stream);
        } catch (IOException e) {
            return false;
        }
    }

    private static void inBackground(Runnable task) {
        Daemons.start("shell", task);
    }
}
