package dev.millrace.core.thread;

import java.util.concurrent.ThreadFactory;

/** Makes named daemon threads. */
public final class Daemons {
    private Daemons() {}

    public static void start(String name, Runnable work) {
        unstarted(name, work).start();
    }

    public static Thread unstarted(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    /** For an executor. */
    public static ThreadFactory named(String name) {
        return work -> unstarted(name, work);
    }
}
