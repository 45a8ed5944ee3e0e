package dev.millrace.operator.source;

import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.thread.Daemons;
import dev.millrace.operator.exchange.Parcel;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A thread that waits on one stream's feed, so that the task's own thread never blocks. */
final class Fetcher implements AutoCloseable {
    private static final Duration POLL_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

    /** Messages of the stream with this number. */
    record Fetched(int stream, Messages messages) {}

    private final int stream;
    private final Feed.Reader reader;
    private final BlockingQueue<Fetched> output;
    private final Runnable onNews;
    private final ConcurrentLinkedQueue<Consumer<Feed.Reader>> requests = new ConcurrentLinkedQueue<>();
    private final Thread thread;
    private volatile boolean closed;
    private volatile String trouble = "";
    private String toldTrouble = "";
    private volatile @Nullable Throwable failure;

    Fetcher(int stream, SourceStream source, int partitions, BlockingQueue<Fetched> output, Runnable onNews) {
        this.stream = stream;
        this.output = output;
        this.onNews = onNews;
        reader = source.access().feed().read(partitions);
        thread = Daemons.unstarted("millrace-fetch-" + source.name(), this::run);
        thread.setUncaughtExceptionHandler((unused, thrown) -> {
            failure = thrown;
            onNews.run();
        });
    }

    /** Has the fetching thread do something with its reader. The first request starts it. */
    void request(Consumer<Feed.Reader> request) {
        requests.add(request);
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        } else {
            reader.wakeUp();
        }
    }

    /** How the reader's trouble has changed since the last call, if it has. */
    Optional<Parcel.Trouble> newTrouble() {
        String latest = trouble;
        if (latest.equals(toldTrouble)) {
            return Optional.empty();
        }
        Parcel.Trouble change = new Parcel.Trouble(toldTrouble, latest);
        toldTrouble = latest;
        return Optional.of(change);
    }

    void throwIfFailed() throws IOException {
        if (failure instanceof MillraceException worded) {
            throw worded;
        } else if (failure != null) {
            throw new IOException(thread.getName() + " failed", failure);
        }
    }

    private void run() {
        try (reader) {
            while (!closed) {
                for (Consumer<Feed.Reader> request = requests.poll(); request != null; request = requests.poll()) {
                    request.accept(reader);
                }
                reader.poll(POLL_TIMEOUT).forEach(this::handOver);
                String latest = reader.trouble().orElse("");
                if (!latest.equals(trouble)) {
                    trouble = latest;
                    onNews.run();
                }
            }
        }
    }

    private void handOver(Messages messages) {
        try {
            if (!closed) {
                output.put(new Fetched(stream, messages));
                onNews.run();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Asks the thread to end. It may still be waiting for room in the output. */
    void stop() {
        closed = true;
        reader.wakeUp();
    }

    @Override
    public void close() {
        try {
            thread.join(CLOSE_TIMEOUT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
