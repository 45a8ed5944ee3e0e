package dev.millrace.operator.source;

import dev.millrace.operator.exchange.GuestProgress;
import dev.millrace.operator.exchange.Parcel;
import java.util.Set;
import org.apache.flink.api.common.watermark.WatermarkDeclaration;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** The source, as Flink sees it. It yields rows on the port of their stream, problems, and notices of progress. */
public final class MessageSource implements Source<Parcel, PartitionState, Boolean> {
    private final SourceSpec spec;

    public MessageSource(SourceSpec spec) {
        this.spec = spec;
    }

    @Override
    public Set<? extends WatermarkDeclaration> declareWatermarks() {
        return GuestProgress.DECLARATIONS;
    }

    @Override
    public Boundedness getBoundedness() {
        return spec.bounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Parcel, PartitionState> createReader(SourceReaderContext context) {
        return new MessageReader(spec, context::sendSourceEventToCoordinator);
    }

    @Override
    public SplitEnumerator<PartitionState, Boolean> createEnumerator(SplitEnumeratorContext<PartitionState> context) {
        return new SourceCoordinator(spec, context);
    }

    @Override
    public SplitEnumerator<PartitionState, Boolean> restoreEnumerator(
            SplitEnumeratorContext<PartitionState> context, Boolean nothing) {
        return createEnumerator(context);
    }

    @Override
    public SimpleVersionedSerializer<PartitionState> getSplitSerializer() {
        return new PartitionState.Serializer();
    }

    @Override
    public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new NoState();
    }

    private static final class NoState implements SimpleVersionedSerializer<Boolean> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(Boolean nothing) {
            return new byte[0];
        }

        @Override
        public Boolean deserialize(int version, byte[] bytes) {
            return true;
        }
    }
}
