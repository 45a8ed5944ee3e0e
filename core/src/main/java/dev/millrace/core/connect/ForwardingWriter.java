package dev.millrace.core.connect;

import dev.millrace.core.batch.Batch;
import java.io.IOException;

/** A writer that leaves to another whatever a subclass does not override. */
public abstract class ForwardingWriter implements Target.Writer {
    private final Target.Writer writer;

    protected ForwardingWriter(Target.Writer writer) {
        this.writer = writer;
    }

    @Override
    public void write(Batch rows, Findings findings) throws IOException {
        writer.write(rows, findings);
    }

    @Override
    public void advance(long watermark) {
        writer.advance(watermark);
    }

    @Override
    public boolean flushIfDue() throws IOException {
        return writer.flushIfDue();
    }

    @Override
    public void flush() throws IOException {
        writer.flush();
    }

    @Override
    public byte[] snapshot(long checkpoint) throws IOException {
        return writer.snapshot(checkpoint);
    }

    @Override
    public void checkpointCompleted(long checkpoint) throws IOException {
        writer.checkpointCompleted(checkpoint);
    }

    @Override
    public void finish() throws IOException {
        writer.finish();
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }
}
