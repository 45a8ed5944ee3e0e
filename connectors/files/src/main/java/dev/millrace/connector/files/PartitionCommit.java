package dev.millrace.connector.files;

import dev.millrace.core.time.JobClock;
import java.io.Serializable;

/** When a partition counts as complete, and the empty file that tells other programs so. */
public interface PartitionCommit extends Serializable {
    String fileName();

    JobClock clock();

    /** {@code sinceMillis} is when, on {@link #clock}, a writer first had rows for the partition. */
    boolean isDue(String partition, long sinceMillis, long watermark);
}
