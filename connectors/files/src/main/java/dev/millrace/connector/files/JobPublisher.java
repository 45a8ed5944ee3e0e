package dev.millrace.connector.files;

import dev.millrace.connector.files.TableFile.Stage;
import dev.millrace.core.connect.Target;
import dev.millrace.core.thread.Daemons;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a job's logs. A log that needs converting is converted by another thread as soon as it is closed, and the
 * same thread publishes it, so checkpoints wait for neither. Each checkpoint names the log until that is done.
 */
final class JobPublisher implements Publisher {
    private static final long MAX_UNCONVERTED_BYTES = 256 << 20;
    private static final long PACE_MILLIS = 50;
    private static final long STOP_SECONDS = 60;

    private final FileTable table;
    private final Target.Context context;
    private final Deque<Closed> closed = new ArrayDeque<>();
    private final Deque<Closed> converting = new ArrayDeque<>();
    private final @Nullable ExecutorService background;
    private long unconvertedBytes;

    private static final class Closed {
        final Log log;
        final Future<String> finished;
        OptionalLong coveredBy = OptionalLong.empty();

        @Nullable
        Future<?> published;

        Closed(Log log, Future<String> finished) {
            this.log = log;
            this.finished = finished;
        }
    }

    JobPublisher(FileTable table, Target.Context context) {
        this.table = table;
        this.context = context;
        this.background = table.format().conversion().isEmpty()
                ? null
                : Executors.newSingleThreadExecutor(
                        Daemons.named("Publisher of " + table.directory().tableName()));
    }

    @Override
    public String place(String partition, TableFile file) {
        return partition + file.name(Stage.LOG);
    }

    /** Its rows went with the table's others. */
    @Override
    public void lost(Log log) {}

    @Override
    public void add(Log log) throws IOException {
        Closed entry = new Closed(log, start(() -> table.finish(log, context)));
        closed.add(entry);
        converting.add(entry);
        unconvertedBytes += log.length();
        keepUnderCap();
    }

    /** Short waits for each batch let checkpoints through, as one long wait would not. */
    @Override
    public void keepPace() throws IOException {
        while (!converting.isEmpty() && converting.getFirst().finished.isDone()) {
            await(converting.getFirst().finished, 0);
            unconvertedBytes -= converting.removeFirst().log.length();
        }
        if (unconvertedBytes > MAX_UNCONVERTED_BYTES) {
            await(converting.getFirst().finished, PACE_MILLIS);
        }
    }

    @Override
    public List<Log> cover(long checkpoint) throws IOException {
        forgetPublished(0);
        for (Closed entry : closed) {
            entry.coveredBy = OptionalLong.of(entry.coveredBy.orElse(checkpoint));
        }
        return closed.stream().map(entry -> entry.log).toList();
    }

    @Override
    public void checkpointCompleted(long checkpoint, boolean wait) throws IOException {
        for (Closed entry : closed) {
            if (entry.published == null && entry.coveredBy.isPresent() && entry.coveredBy.getAsLong() <= checkpoint) {
                entry.published = start(() -> {
                    table.publish(entry.log, entry.finished.get());
                    return entry;
                });
            }
        }
        if (forgetPublished(wait ? Long.MAX_VALUE : 0)) {
            keepUnderCap();
        }
    }

    /** Recovery takes up whatever is left, and must not find this thread still at it. */
    @Override
    public void close() {
        if (background == null) {
            return;
        }
        background.shutdownNow();
        // Flink cancels a task by interrupting it.
        boolean interrupted = Thread.interrupted();
        try {
            background.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean forgetPublished(long waitMillis) throws IOException {
        int before = closed.size();
        while (!closed.isEmpty()) {
            Future<?> published = closed.getFirst().published;
            if (published == null || !await(published, waitMillis)) {
                break;
            }
            closed.removeFirst();
        }
        return closed.size() < before;
    }

    private void keepUnderCap() throws IOException {
        if (table.isCapped()) {
            table.keepUnderCap(closed.stream().map(entry -> entry.log.file()).collect(Collectors.toSet()));
            for (Iterator<Closed> entries = closed.iterator(); entries.hasNext(); ) {
                Closed entry = entries.next();
                if (background == null && entry.published == null && !entry.log.exists()) {
                    entries.remove();
                }
            }
        }
    }

    private <T> Future<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        if (background == null) {
            task.run();
        } else {
            background.execute(task);
        }
        return task;
    }

    /** Whether the work is done within some time. Its failure is thrown here. */
    private boolean await(Future<?> work, long millis) throws IOException {
        try {
            work.get(millis, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (ExecutionException e) {
            Throwable cause =
                    e.getCause() instanceof ExecutionException conversion ? conversion.getCause() : e.getCause();
            throw new IOException(
                    "cannot publish a file in " + table.directory().location() + ": " + cause, cause);
        }
    }
}
