package dev.millrace.operator.task;

import dev.millrace.core.connect.ForwardingWriter;
import dev.millrace.core.connect.Target;
import java.io.IOException;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * A target as a stored job writes it.
 *
 * @param key what the writers know the job by. A job that starts afresh keeps its id but gets a new key, so that it does
 *     not take what it wrote in its earlier life for the remains of a crash
 * @param commitMark a directory that is created before the first commit. Flink deletes a job's checkpoints when it finishes,
 *     and without the mark such a job would look like one that crashed before its first checkpoint
 */
public record JobTarget(Target target, String key, String commitMark) implements Target {
    @Override
    public Writer open(Context context) throws IOException {
        Context keyed = new Context(key, context.subtask(), context.parallelism(), context.restored());
        return new MarkingWriter(target.open(keyed), new Path(commitMark));
    }

    private static final class MarkingWriter extends ForwardingWriter {
        private final Path mark;
        private boolean marked;

        MarkingWriter(Writer writer, Path mark) {
            super(writer);
            this.mark = mark;
        }

        @Override
        public void checkpointCompleted(long checkpoint) throws IOException {
            if (!marked) {
                // A directory, because several writers may make it at once.
                FileSystem fileSystem = mark.getFileSystem();
                if (!fileSystem.mkdirs(mark)) {
                    throw new IOException("cannot create " + mark);
                }
                marked = true;
            }
            super.checkpointCompleted(checkpoint);
        }
    }
}
