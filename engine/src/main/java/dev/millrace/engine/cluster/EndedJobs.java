package dev.millrace.engine.cluster;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.dispatcher.ExecutionGraphInfoStore;
import org.apache.flink.runtime.executiongraph.ArchivedExecutionGraph;
import org.apache.flink.runtime.messages.webmonitor.JobDetails;
import org.apache.flink.runtime.messages.webmonitor.JobsOverview;
import org.apache.flink.runtime.scheduler.ExecutionGraphInfo;
import org.apache.flink.shaded.guava33.com.google.common.collect.MapMaker;
import org.jspecify.annotations.Nullable;

/**
 * Embedded Flink's records of the jobs that have ended. Flink's own store keeps them all for ever, and one with a limit
 * could lose a record before it is read. Here a record lasts for as long as somebody holds the job's ticket.
 */
final class EndedJobs implements ExecutionGraphInfoStore {
    private final Map<JobID, AtomicReference<@Nullable ExecutionGraphInfo>> tickets =
            new MapMaker().weakValues().makeMap();

    Object ticket(JobID job) {
        return tickets.computeIfAbsent(job, unused -> new AtomicReference<>());
    }

    @Override
    public void put(ExecutionGraphInfo ended) {
        Optional.ofNullable(tickets.get(ended.getJobId())).ifPresent(ticket -> ticket.set(ended));
    }

    @Override
    public @Nullable ExecutionGraphInfo get(JobID job) {
        AtomicReference<@Nullable ExecutionGraphInfo> ticket = tickets.get(job);
        return ticket == null ? null : ticket.get();
    }

    @Override
    public int size() {
        return (int) graphs().count();
    }

    @Override
    public JobsOverview getStoredJobsOverview() {
        return JobsOverview.create(
                graphs().map(ArchivedExecutionGraph::getState).toList());
    }

    @Override
    public Collection<JobDetails> getAvailableJobDetails() {
        return graphs().map(JobDetails::createDetailsForJob).toList();
    }

    @Override
    public @Nullable JobDetails getAvailableJobDetails(JobID job) {
        ExecutionGraphInfo ended = get(job);
        return ended == null ? null : JobDetails.createDetailsForJob(ended.getArchivedExecutionGraph());
    }

    @Override
    public void close() {
        tickets.clear();
    }

    private Stream<ArchivedExecutionGraph> graphs() {
        return tickets.keySet().stream()
                .flatMap(job -> Optional.ofNullable(get(job)).stream())
                .map(ExecutionGraphInfo::getArchivedExecutionGraph);
    }
}
