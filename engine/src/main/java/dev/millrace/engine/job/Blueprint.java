package dev.millrace.engine.job;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.connect.Target;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.planner.physical.CollectedResults;
import dev.millrace.planner.physical.JobContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What launching needs to know of a planned statement, in either dialect. */
interface Blueprint {
    /**
     * One submission.
     *
     * @param inputs as {@link #survey} fixed them
     * @param id Flink's
     */
    record Submission(
            JobEnvironment environment,
            JobContext context,
            Map<String, StoredJob.Input> inputs,
            Snapshots.Tables tables,
            String id) {}

    /**
     * One stream of its source.
     *
     * @param input its name among a job's inputs
     * @param scan the number of its directory
     * @param topic null unless its positions are those of a topic, which mean the same to any job
     */
    record Source(String input, int scan, @Nullable String topic) {}

    /** With the user's classes that it runs. */
    StoredData data();

    /** In the order by which checkpoints know them. */
    List<Source> sources();

    /** Whether it keeps windows, joined rows or totals. */
    boolean holdsState();

    /** This one, or if an earlier release began the job with other streams, one with those. */
    default Blueprint continuing(StoredJob job) {
        return this;
    }

    /** This one, or if an earlier release ran the statement on other operators and the snapshot is theirs, one with those. */
    default Blueprint resuming(Snapshots.Snapshot snapshot) {
        return this;
    }

    List<Target> targets();

    /** By the name of each input and target that has any, the brokers or hosts that serve it. */
    Map<String, List<String>> brokers();

    boolean usesEmbeddedBroker();

    /** One class of each jar that its tasks need, for a remote cluster. */
    List<String> taskLibraries();

    /** How far ahead of the clock an event time may be and still move the watermark, unless a setting says. */
    Duration futureTolerance();

    /** The same, unless a setting says otherwise. */
    default Duration futureTolerance(Settings settings) {
        return settings.get(SettingKeys.FUTURE_TOLERANCE).orElseGet(this::futureTolerance);
    }

    /** Fails if what it writes cannot be used. */
    void checkTargets();

    /** Asks where a job that starts now begins and, if it is bounded, ends. It may store what tables hold now. */
    Map<String, StoredJob.Input> survey(Positions positions, Snapshots.Tables tables);

    /** Fails if what a job that resumes reads cannot be reached. */
    void checkInputs(Snapshots.Tables tables);

    /** Reads the tables that are read again at each start, as they are now. */
    void takeSnapshots(Submission submission);

    /** Returns the names under which its writers acknowledge probes. */
    List<String> writeTo(Submission submission, UnaryOperator<Target> asJob);

    CollectedResults collect(Submission submission);
}
