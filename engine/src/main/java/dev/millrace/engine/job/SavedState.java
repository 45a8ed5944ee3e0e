package dev.millrace.engine.job;

import dev.millrace.operator.source.PartitionState;
import dev.millrace.operator.task.WriterOperator;
import dev.millrace.planner.physical.JobAssembly;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.OperatorStateBackend;

/** What a checkpoint holds of a job's source and writers, read without running the job. It is empty for no checkpoint. */
record SavedState(Collection<OperatorState> operators) {
    /** Flink's name for the splits of a source's readers. */
    private static final String SPLITS = "SourceReaderState";

    List<PartitionState> partitions() throws IOException {
        List<PartitionState> partitions = new ArrayList<>();
        for (byte[] split : values(JobAssembly::isSource, SPLITS, false)) {
            partitions.add(
                    SimpleVersionedSerialization.readVersionAndDeSerialize(new PartitionState.Serializer(), split));
        }
        return partitions;
    }

    /** What each subtask of a writer returned. */
    List<byte[]> writers(String uid) throws IOException {
        return values(uid::equals, WriterOperator.STATE_NAME, true);
    }

    private List<byte[]> values(Predicate<String> uid, String name, boolean union) throws IOException {
        List<byte[]> values = new ArrayList<>();
        for (OperatorState operator : operators) {
            if (operator.getOperatorUid().filter(uid).isPresent()) {
                for (OperatorSubtaskState subtask : operator.getStates()) {
                    read(
                            subtask,
                            new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE),
                            union,
                            values);
                }
            }
        }
        return values;
    }

    private static void read(
            OperatorSubtaskState subtask, ListStateDescriptor<byte[]> state, boolean union, List<byte[]> values)
            throws IOException {
        try (CloseableRegistry streams = new CloseableRegistry();
                OperatorStateBackend backend = new DefaultOperatorStateBackendBuilder(
                                SavedState.class.getClassLoader(),
                                new ExecutionConfig(),
                                false,
                                subtask.getManagedOperatorState(),
                                streams)
                        .build()) {
            (union ? backend.getUnionListState(state) : backend.getListState(state))
                    .get()
                    .forEach(values::add);
        } catch (Exception e) {
            throw new IOException("its state '" + state.getName() + "' cannot be read", e);
        }
    }
}
