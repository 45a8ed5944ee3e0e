package dev.millrace.engine.job;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.home.FileTrees;
import dev.millrace.engine.home.Home;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One job's checkpoints and savepoints, as {@code ROOT/job key/submission/snapshot/_metadata}.
 *
 * <p>Their numbers rise through the job's whole life, and {@code _metadata} appears only when one is complete. A resumed
 * job does not claim its snapshot, so its first checkpoint is a full one, and no submission needs another's files.
 * The rows of the tables that the job joins are files directly under the job key, or under {@code scans}.
 */
final class Snapshots {
    /** A complete checkpoint or savepoint. */
    record Snapshot(long number, Path path, Collection<OperatorState> operators) {
        /** The Flink id of the submission that took it. */
        String submission() {
            return path.getParent().getName();
        }
    }

    /** Where a job or a SELECT keeps the rows of the tables that it has read. */
    record Tables(String directory) {
        private static final String SCANS = "scans";

        /** The directory of a scan in Flink's dialect. */
        String scan(int position) {
            return directory + "/" + SCANS + "/" + position;
        }
    }

    private static final String METADATA = "_metadata";
    private static final int LISTING_ATTEMPTS = 10;

    private final Path directory;

    /** {@code root} is null for the home's own directory. */
    Snapshots(@Nullable String root, String key, Home home) {
        this.directory =
                new Path(root == null ? Path.fromLocalFile(home.checkpoints().toFile()) : new Path(root), key);
    }

    String directory() {
        return directory.toString();
    }

    Tables tables() {
        return new Tables(directory());
    }

    String directoryOf(StoredJob.Attempt attempt) {
        return new Path(directory, attempt.flinkId()).toString();
    }

    void create() {
        access(() -> {
            if (!directory.getFileSystem().mkdirs(directory)) {
                throw new IOException("it cannot be created");
            }
            return true;
        });
    }

    /** For copies of tables that need a password. Other file systems have their own rules of access. */
    void makePrivate() {
        if ("file".equals(access(directory::getFileSystem).getUri().getScheme())) {
            FileTrees.createPrivately(new File(directory.getPath()).toPath());
        }
    }

    /** A JobManager makes its submission's directory at once. If we cannot see it, the two do not share the path. */
    boolean isSharedWith(StoredJob.Attempt attempt) {
        return exists(new Path(directoryOf(attempt)));
    }

    /** The directory that a submission's writers create before they first commit. */
    String commitMark(StoredJob.Attempt attempt) {
        return new Path(directoryOf(attempt), "committed").toString();
    }

    /** Whether a submission committed rows and yet has no snapshot. Flink deletes them when a job finishes. */
    boolean wereDeleted(StoredJob.Attempt attempt) {
        return exists(new Path(commitMark(attempt)))
                && latest().filter(snapshot -> snapshot.submission().equals(attempt.flinkId()))
                        .isEmpty();
    }

    boolean hasSavepoint(StoredJob.Attempt attempt) {
        return access(() -> children(new Path(directoryOf(attempt)))).stream()
                .anyMatch(snapshot ->
                        snapshot.getName().startsWith("savepoint-") && exists(new Path(snapshot, METADATA)));
    }

    /** What a job resumes from, or nothing if it has yet to complete a checkpoint. */
    Optional<Snapshot> toResume(StoredJob job) {
        Optional<Snapshot> latest = latest();
        if (!exists(directory)
                || wereDeleted(job.attempt())
                || latest.map(Snapshot::number).orElse(0L) < job.checkpoint()) {
            throw new MillraceException(
                    "the latest checkpoint of job " + job.label() + " is missing from " + directory,
                    "Going on without it would repeat rows. Put it back. " + JobChanges.HOW_TO_REPLACE);
        }
        return latest;
    }

    /** Only the latest will do, since targets have committed what it holds. So one that cannot be read is an error. */
    private Optional<Snapshot> latest() {
        return access(() -> {
            List<Snapshot> complete = new ArrayList<>();
            for (Path submission : submissions()) {
                for (Path snapshot : children(submission)) {
                    if (exists(new Path(snapshot, METADATA))) {
                        complete.add(read(snapshot));
                    }
                }
            }
            return complete.stream().max(Comparator.comparingLong(Snapshot::number));
        });
    }

    /** Deletes every submission's files but those of the given snapshot's. The job is not running. */
    void keepOnly(Optional<Snapshot> kept) {
        access(() -> {
            Optional<String> keptName = kept.map(Snapshot::submission);
            for (Path submission : submissions()) {
                if (!keptName.equals(Optional.of(submission.getName()))) {
                    directory.getFileSystem().delete(submission, true);
                }
            }
            return true;
        });
    }

    void delete() {
        access(() -> directory.getFileSystem().delete(directory, true));
    }

    private List<Path> submissions() throws IOException {
        return children(directory).stream()
                .filter(child -> !child.getName().equals(Tables.SCANS))
                .toList();
    }

    private boolean exists(Path path) {
        return access(() -> path.getFileSystem().exists(path));
    }

    private static Snapshot read(Path snapshot) {
        Path file = new Path(snapshot, METADATA);
        try (DataInputStream input =
                new DataInputStream(new BufferedInputStream(file.getFileSystem().open(file)))) {
            CheckpointMetadata metadata =
                    Checkpoints.loadCheckpointMetadata(input, Snapshots.class.getClassLoader(), snapshot.toString());
            return new Snapshot(metadata.getCheckpointId(), snapshot, metadata.getOperatorStates());
        } catch (IOException | RuntimeException e) {
            throw new MillraceException(
                    null,
                    "the checkpoint " + file + " is damaged",
                    "Restore it from a backup. " + JobChanges.HOW_TO_REPLACE,
                    e);
        }
    }

    private static List<Path> children(Path parent) throws IOException {
        return children(parent, LISTING_ATTEMPTS);
    }

    private static List<Path> children(Path parent, int attempts) throws IOException {
        FileStatus[] entries;
        try {
            entries = parent.getFileSystem().listStatus(parent);
        } catch (FileNotFoundException e) {
            // Flink deletes a finished job's checkpoints in the background, and a listing fails if an entry goes
            // meanwhile.
            if (attempts == 1) {
                throw e;
            }
            return children(parent, attempts - 1);
        }
        return entries == null
                ? List.of()
                : Stream.of(entries)
                        .filter(FileStatus::isDir)
                        .map(FileStatus::getPath)
                        .toList();
    }

    private <T> T access(FileAccess<T> access) {
        try {
            return access.run();
        } catch (IOException e) {
            throw FlinkFailures.explain("cannot use the checkpoint directory " + directory, e);
        }
    }

    private interface FileAccess<T> {
        T run() throws IOException;
    }
}
