package dev.millrace.engine.job;

import dev.millrace.core.error.MillraceException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Lets a shutdown cut short the reading of a new job's tables. A thread is interrupted only inside {@link #run}, never
 * while it writes the catalog or submits a job.
 */
final class Cancellation {
    private final Set<Thread> working = new HashSet<>();
    private volatile boolean cancelled;

    /** Fails if it is cancelled before the work has ended, whatever the work made of the interrupt. */
    <T> T run(Supplier<T> work) {
        enter();
        T result;
        try {
            result = work.get();
        } catch (RuntimeException e) {
            requireNotCancelled();
            throw e;
        } finally {
            leave();
        }
        requireNotCancelled();
        return result;
    }

    synchronized void cancel() {
        cancelled = true;
        working.forEach(Thread::interrupt);
    }

    boolean isCancelled() {
        return cancelled;
    }

    void requireNotCancelled() {
        if (cancelled) {
            throw new MillraceException("Millrace is shutting down");
        }
    }

    private synchronized void enter() {
        requireNotCancelled();
        working.add(Thread.currentThread());
    }

    private synchronized void leave() {
        working.remove(Thread.currentThread());
        if (cancelled) {
            Thread.interrupted();
        }
    }
}
