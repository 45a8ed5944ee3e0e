package dev.millrace.engine.home;

import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.flink.util.FileUtils;

/** Creates and deletes the engine's own directories. */
public final class FileTrees {
    private FileTrees() {}

    /** Deletes a directory and all that it holds, if it exists. Links are deleted, not followed. */
    public static void delete(Path directory) {
        try {
            FileUtils.deleteDirectory(directory.toFile());
        } catch (IOException e) {
            throw new MillraceException(null, "cannot delete " + directory + ": " + e, "Check its permissions.", e);
        }
    }

    /** Makes an empty directory that only its owner can enter, in place of whatever a crash left there. */
    public static void recreatePrivately(Path directory) throws IOException {
        delete(directory);
        restrict(directory);
    }

    /** Makes a directory, if it is not there, and lets only its owner enter. */
    public static void createPrivately(Path directory) {
        try {
            restrict(directory);
        } catch (IOException e) {
            throw new MillraceException(null, "cannot create " + directory + ": " + e, "Check its permissions.", e);
        }
    }

    private static void restrict(Path directory) throws IOException {
        Files.createDirectories(directory);
        if (FileSystems.getDefault().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        }
    }
}
