package dev.millrace.connector.jdbc.server;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds a server's programs: those on the PATH if they will do, or else conda-forge's, which {@code micromamba} installs
 * once in a cache that all checkouts share.
 *
 * @param version what {@code program --version} must print for an installed one to be used
 */
record Installation(String program, Pattern version, String condaPackage, String condaVersion) {
    static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    /** The directory that holds {@code program}. */
    Path programs() throws IOException {
        Optional<Path> installed = onPath(program);
        if (installed.isPresent()
                && version.matcher(Programs.run(List.of(installed.get().toString(), "--version")))
                        .find()) {
            return installed.get().toRealPath().resolveSibling("");
        }
        return fromConda(condaPackage, condaVersion, "a suitable " + program).resolve("bin");
    }

    /** The directory in which a package is installed. It is synchronized since a file lock keeps out other processes only. */
    static synchronized Path fromConda(String condaPackage, String condaVersion, String missing) throws IOException {
        Path prefix = cache().resolve(condaPackage + "-" + condaVersion);
        install(prefix, condaPackage + "=" + condaVersion, missing);
        return prefix;
    }

    private static void install(Path prefix, String wanted, String missing) throws IOException {
        Path complete = prefix.resolve(".complete");
        if (Files.exists(complete)) {
            return;
        }
        Path micromamba = onPath("micromamba")
                .orElseThrow(() -> new NotInstalledException(
                        "neither " + missing + " nor micromamba, which would install it, is on the PATH"));
        Files.createDirectories(cache());
        try (FileChannel lockFile = FileChannel.open(
                        Path.of(prefix + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                FileLock lock = lockFile.lock()) {
            if (!Files.exists(complete)) {
                Programs.remove(prefix);

                try {
                    Programs.run(List.of(
                            micromamba.toString(),
                            "create",
                            "--yes",
                            "--quiet",
                            "--prefix",
                            prefix.toString(),
                            "--override-channels",
                            "--channel",
                            "conda-forge",
                            wanted));
                } catch (IOException e) {
                    throw new NotInstalledException("micromamba could not install " + wanted + ": " + e.getMessage());
                }
                Files.createFile(complete);
            }
        }
    }

    /** PostgreSQL refuses to run as root, and the user that it runs as then cannot enter root's home. */
    private static Path cache() {
        String usual = AS_ROOT ? "/var/cache" : System.getProperty("user.home") + "/.cache";
        return Path.of(System.getenv().getOrDefault("MILLRACE_SERVER_CACHE", usual + "/millrace-servers"));
    }

    private static Optional<Path> onPath(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
