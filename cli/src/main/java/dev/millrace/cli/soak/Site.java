package dev.millrace.cli.soak;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The directory of one soak, and what can be seen in it of the jobs' checkpoints and working files. */
record Site(Path directory) {
    /** The submission that a job resumed from, and the one that runs. */
    private static final int MOST_SUBMISSIONS = 2;
    /** For each of those, the latest, one that is being written, and one that is being deleted. */
    private static final int MOST_SNAPSHOTS = 3 * MOST_SUBMISSIONS;

    Path script() {
        return directory.resolve("soak.sql");
    }

    Path home() {
        return directory.resolve("home");
    }

    /** The killed process's {@code java.io.tmpdir}. */
    Path temporary() {
        return directory.resolve("tmp");
    }

    Path directoryOf(SoakJob job) {
        return switch (job.target()) {
            case FLINK_FILESYSTEM -> directory.resolve(job.table());
            case KEYED -> home().resolve("keyed/default.db").resolve(job.table());
            default -> home().resolve("warehouse/default.db").resolve(job.table());
        };
    }

    /** One directory for each job that has ever started. */
    List<Path> jobs() {
        return children(home().resolve("checkpoints")).toList();
    }

    /** One directory for each time that the job was put on Flink. */
    static Stream<Path> submissions(Path job) {
        return children(job)
                .filter(child -> child.getFileName().toString().matches("\\p{XDigit}{32}") && Files.isDirectory(child));
    }

    /** Checkpoints and savepoints, complete or not. */
    static Stream<Path> snapshots(Path submission) {
        return children(submission)
                .filter(child -> child.getFileName().toString().matches("(chk|savepoint)-.*"));
    }

    static boolean isComplete(Path snapshot) {
        return Files.exists(snapshot.resolve("_metadata"));
    }

    /** Faults, if old checkpoints have piled up. */
    List<String> surplusCheckpoints() {
        return jobs().stream()
                .filter(job -> submissions(job).count() > MOST_SUBMISSIONS
                        || submissions(job).flatMap(Site::snapshots).count() > MOST_SNAPSHOTS)
                .map(job -> "old checkpoints pile up in " + directory.relativize(job))
                .toList();
    }

    /** Faults, if a clean stop has not removed the working files of every run. */
    List<String> leftovers() {
        Stream<Path> hidden = Stream.of(SoakJob.values()).map(this::directoryOf).flatMap(Site::hiddenFiles);
        Stream<Path> working = Stream.of(temporary(), home().resolve("flink"), home().resolve("loading"))
                .flatMap(Site::children);
        Stream<Path> orphans =
                jobs().stream().filter(job -> submissions(job).findAny().isEmpty());
        return Stream.of(hidden, working, orphans)
                .flatMap(paths -> paths)
                .map(path -> "left behind: " + directory.relativize(path))
                .toList();
    }

    /** Nothing for a directory that is gone, which one may be at any moment. */
    static Stream<Path> children(Path parent) {
        File[] files = parent.toFile().listFiles();
        return files == null ? Stream.of() : Stream.of(files).map(File::toPath).sorted();
    }

    static boolean isHidden(Path path) {
        return path.getFileName().toString().matches("[._].*");
    }

    private static Stream<Path> hiddenFiles(Path table) {
        return children(table).flatMap(child -> isHidden(child) ? Stream.of(child) : hiddenFiles(child));
    }
}
