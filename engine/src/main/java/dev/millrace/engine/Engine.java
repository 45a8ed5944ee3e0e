package dev.millrace.engine;

import dev.millrace.catalog.Catalog;
import dev.millrace.catalog.Definition;
import dev.millrace.core.time.ManualClock;
import dev.millrace.engine.cluster.LocalServices;
import dev.millrace.engine.code.JarLibrary;
import dev.millrace.engine.code.UserCode;
import dev.millrace.engine.home.Home;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.JobLauncher;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.setting.FlinkKeys;
import dev.millrace.engine.setting.ServerKeys;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Owns a home, and the jobs that run from it. Opening one is quick: the embedded broker and Flink start when a
 * statement first needs them. Any thread may call it, so a signal handler may close it while a script runs. A shutdown
 * hook is too late, since Flink has hooks of its own.
 *
 * <pre>{@code
 * try (Engine engine = Engine.open(EngineOptions.of(home))) {
 *     engine.newSession().execute(new Script("orders.sql", text), outcome -> show(outcome));
 *     engine.awaitJobs(System.err::println);
 * }
 * }</pre>
 */
public final class Engine implements AutoCloseable {
    private final EngineOptions options;
    private final Home home;
    private final Settings settings;
    private final List<String> notices = new ArrayList<>();
    private final Catalog catalog;
    private final LocalServices services;
    private final JarLibrary jars;
    private final StoredData data;
    private final JobSupervisor jobs;
    private final AtomicBoolean released = new AtomicBoolean();

    private Engine(EngineOptions options, Home home) {
        this.options = options;
        this.home = home;
        Map<String, String> given = new TreeMap<>(
                Home.settingsIn(home.directory()).with(options.settings()).values());
        given.forEach((key, value) -> SettingKeys.check(key, value).ifPresent(notices::add));
        given.keySet().removeIf(ServerKeys::isForServer);
        this.settings = new Settings(given);
        this.catalog = Catalog.open(home.catalogFile());
        LocalServices shared = options.sharedServices();
        this.services = shared != null ? shared : new LocalServices(home.directory(), settings.values());
        this.jars = new JarLibrary(home.userJars(), catalog.userClasses());
        this.data = new StoredData(
                home,
                services,
                options.sandbox(),
                new Settings(options.settings()),
                options.environment(),
                options.clock(),
                jars.ofJob(List.of()));
        this.jobs = new JobSupervisor(
                catalog, new JobLauncher(home, catalog, data, services, options.clock(), options.sandbox()));
    }

    /** Creates the home if it is missing. Fails if another engine owns it. */
    public static Engine open(EngineOptions options) {
        Home home = Home.lock(options.home());
        try {
            return new Engine(options, home);
        } catch (RuntimeException e) {
            home.close();
            throw e;
        }
    }

    /** Notices about the settings that it was opened with, such as a misspelt key. */
    public List<String> notices() {
        return List.copyOf(notices);
    }

    public Session newSession() {
        return new Session(
                new SessionState(settings, catalog.applications(), false),
                options,
                catalog,
                dataAfter(data.code()),
                jobs);
    }

    /** One that can query what is defined, and can change nothing and name no file, class or server. */
    public Session newReadOnlySession() {
        return new Session(
                new SessionState(settings, catalog.applications(), true),
                options,
                catalog,
                dataAfter(data.code()),
                jobs);
    }

    /** A session that keeps the USE, SET and ADD JAR of an earlier one, which may belong to another engine. */
    public Session newSession(Session earlier) {
        return new Session(
                earlier.state().over(settings, catalog.applications()),
                options,
                catalog,
                dataAfter(earlier.code()),
                jobs);
    }

    /** The brokers of a stream that names none: the configured ones, else the embedded broker, which this starts. */
    public String defaultBrokers() {
        return data.defaultBrokers(settings);
    }

    /** The same, by a session's settings. */
    public String defaultBrokers(Session session) {
        return data.defaultBrokers(session.settings());
    }

    /** A session for a command that has options of its own. Its settings lie over the engine's, and under SET. */
    public Session newSession(Map<String, String> own, boolean bounded, Consumer<String> notices) {
        new TreeMap<>(own).forEach((key, value) -> {
            SettingKeys.check(key, value).ifPresent(notices);
            if (FlinkKeys.sizesEmbeddedFlink(key)) {
                notices.accept(key + " has no effect here. Give it to the process that owns the home.");
            }
        });
        return newSession().over(settings.with(own), bounded);
    }

    /** Begins to start the embedded broker and Flink, for a caller that knows that both will be needed. */
    public void warmUp() {
        services.warmUp();
    }

    public JobBoard jobBoard() {
        return new JobBoard(catalog.applications(), jobs, settings, this::newSession);
    }

    /** The jobs that this engine has started or attached to, and that have not ended. */
    public List<Job> runningJobs() {
        return jobs.running();
    }

    /**
     * Waits until no job runs, then throws the cause of the first that failed, if any did.
     *
     * @param warnings is told when a job fails, and when one restarts after a failure
     */
    public void awaitJobs(Consumer<String> warnings) {
        jobs.await(warnings);
    }

    /** Resumes every job that was running when the home's last owner ended, at its own parallelism or the given one. */
    public List<Job> resumeJobs(OptionalInt parallelism) {
        return jobs.resumeAll(parallelism, settings);
    }

    /**
     * What a server does for its jobs: resumes those that were running, tries again for those that cannot resume yet,
     * and tells of troubles. It returns when the engine closes.
     */
    public void keepJobs(Consumer<String> news) {
        jobs.keep(settings, news);
    }

    /**
     * Waits until every job and streaming SELECT has processed all its input and fired all that is due, and every
     * target is flushed. It needs a {@code ManualClock}. It throws the cause if a job fails or restarts meanwhile.
     */
    public void settle() {
        if (!(options.clock() instanceof ManualClock clock)) {
            throw new IllegalStateException("settling needs a manual clock");
        }
        jobs.settle(clock);
    }

    /** Completes a checkpoint of every running job. */
    public void checkpointJobs() {
        jobs.running().forEach(Job::checkpoint);
    }

    /** Drops the keyed tables that live on servers, for a home that is about to be thrown away. No job is running. */
    public void dropTablesOnServers() {
        for (Definition definition : catalog.definitions()) {
            if (definition instanceof Definition.Table table
                    && table.layout().kind().isKeyed()
                    && data.isOutsideHome(table)) {
                data.drop(table, settings);
                catalog.remove(table.name());
            }
        }
    }

    /** Ends as a crash would: jobs are dropped with no checkpoint, and stay recorded as running. */
    public void abandon() {
        release(jobs::abandon);
    }

    /** Ends, and leaves jobs on a remote cluster running. Those on embedded Flink stop cleanly. */
    public void detach() {
        release(jobs::detach);
    }

    /** Like {@link #detach}, but the jobs stay recorded as running, so that the next server resumes them. */
    public void suspend() {
        release(jobs::suspend);
    }

    /** Stops the jobs cleanly, ends streaming SELECTs, and gives up the home. */
    @Override
    public void close() {
        release(jobs::close);
    }

    /** For a new session, which begins with these jars and temporary functions. */
    private StoredData dataAfter(UserCode earlier) {
        return data.using(jars.newSession(earlier));
    }

    // Synchronized so that a second caller returns only once the first has finished.
    private synchronized void release(Runnable endJobs) {
        if (released.getAndSet(true)) {
            return;
        }
        try (home;
                catalog;
                jars;
                LocalServices own = options.sharedServices() == null ? services : null) {
            endJobs.run();
        }
    }
}
