package dev.millrace.engine.cluster;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.highavailability.AbstractThreadsafeJobResultStore;
import org.apache.flink.runtime.highavailability.JobResultEntry;
import org.apache.flink.runtime.highavailability.JobResultStore;
import org.apache.flink.runtime.highavailability.nonha.embedded.EmbeddedHaServices;
import org.apache.flink.runtime.highavailability.nonha.embedded.EmbeddedLeaderService;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.leaderelection.LeaderElection;
import org.apache.flink.runtime.leaderretrieval.LeaderRetrievalService;
import org.apache.flink.shaded.guava33.com.google.common.collect.MapMaker;

/**
 * Flink's services for a cluster in one process, except that they keep nothing of a job that has ended. Flink's keep its
 * election, and its result so as to refuse its id a second time. Millrace gives each submission a new id.
 */
final class ForgetfulHaServices extends EmbeddedHaServices {
    private final Executor executor;
    private final JobResultStore results = new UncleanedResults();

    /** Each is held by the elections and retrievers that it has given out. */
    private final Map<JobID, EmbeddedLeaderService> leaders =
            new MapMaker().weakValues().makeMap();

    ForgetfulHaServices(Executor executor) {
        super(executor);
        this.executor = executor;
    }

    @Override
    public JobResultStore getJobResultStore() {
        return results;
    }

    @Override
    public LeaderElection getJobManagerLeaderElection(JobID job) {
        return leader(job).createLeaderElectionService("job-" + job);
    }

    @Override
    public LeaderRetrievalService getJobManagerLeaderRetriever(JobID job) {
        return leader(job).createLeaderRetrievalService();
    }

    private EmbeddedLeaderService leader(JobID job) {
        return leaders.computeIfAbsent(job, unused -> new EmbeddedLeaderService(executor));
    }

    private static final class UncleanedResults extends AbstractThreadsafeJobResultStore {
        private final Map<JobID, JobResult> dirty = new ConcurrentHashMap<>();

        UncleanedResults() {
            super(Runnable::run);
        }

        @Override
        protected void createDirtyResultInternal(JobResultEntry entry) {
            dirty.put(entry.getJobId(), entry.getJobResult());
        }

        @Override
        protected void markResultAsCleanInternal(JobID job) {
            dirty.remove(job);
        }

        @Override
        protected boolean hasDirtyJobResultEntryInternal(JobID job) {
            return dirty.containsKey(job);
        }

        @Override
        protected boolean hasCleanJobResultEntryInternal(JobID job) {
            return false;
        }

        @Override
        protected Set<JobResult> getDirtyResultsInternal() {
            return Set.copyOf(dirty.values());
        }
    }
}
