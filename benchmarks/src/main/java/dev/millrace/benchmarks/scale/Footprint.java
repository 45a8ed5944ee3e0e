package dev.millrace.benchmarks.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.millrace.benchmarks.server.BenchServer;
import dev.millrace.core.error.MillraceException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a server holds at one moment, as the JDK's {@code jcmd} and Linux's {@code /proc} tell it. */
record Footprint(Map<Resource, Double> amounts, Map<String, Long> bytesByClass) {
    private static final double KIB = 1024;
    private static final double MIB = KIB * KIB;
    /** Tables grow with the results, and the server's logs until they roll at 100 MB. */
    private static final Set<String> MEANT_TO_GROW = Set.of("warehouse", "keyed", "logs");

    private static final Pattern HISTOGRAM_LINE = Pattern.compile("(?m)^ *\\d+: +\\d+ +(\\d+) +(\\S+)");

    /** Makes the server collect its garbage first. */
    static Footprint of(BenchServer server) throws IOException {
        long pid = server.process().pid();
        String java = jcmd(pid, "GC.class_histogram\nVM.metaspace");
        Path proc = Path.of("/proc", Long.toString(pid));
        String status = Files.readString(proc.resolve("status"));
        return new Footprint(
                Map.of(
                        Resource.HEAP,
                        number(java, "Total +\\d+") / MIB,
                        Resource.RESIDENT,
                        number(status, "VmRSS:") / KIB,
                        Resource.CLASSES,
                        number(java, "Total Usage - \\d+ loaders,"),
                        Resource.THREADS,
                        number(status, "Threads:"),
                        Resource.FILE_HANDLES,
                        (double) children(proc.resolve("fd").toFile()).count(),
                        Resource.DISK,
                        workingBytes(server.home().toFile(), false) / MIB),
                HISTOGRAM_LINE
                        .matcher(java)
                        .results()
                        .collect(toMap(line -> line.group(2), line -> Long.parseLong(line.group(1)), Long::sum)));
    }

    double amount(Resource resource) {
        return requireNonNull(amounts.get(resource));
    }

    private static String jcmd(long pid, String commands) throws IOException {
        String program = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process process = new ProcessBuilder(program, "-J-XX:TieredStopAtLevel=1", "" + pid, "-f", "/dev/stdin")
                .redirectErrorStream(true)
                .start();
        try (var input = process.outputWriter(UTF_8)) {
            input.write(commands);
        }
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    private static double number(String text, String label) {
        Matcher found = Pattern.compile("(?m)^" + label + "\\s+(\\d+)").matcher(text);
        if (!found.find()) {
            throw new MillraceException(
                    "cannot measure the server: " + text.lines().limit(3).toList());
        }
        return Long.parseLong(found.group(1));
    }

    /** Hidden files always count. A file may be deleted at any moment, which {@link File} takes calmly. */
    private static long workingBytes(File file, boolean parentGrows) {
        boolean grows = MEANT_TO_GROW.contains(file.getName())
                || (parentGrows && !file.getName().matches("[._].*"));
        return (grows ? 0 : file.length())
                + children(file).mapToLong(child -> workingBytes(child, grows)).sum();
    }

    private static Stream<File> children(File directory) {
        File[] files = directory.listFiles();
        return files == null ? Stream.of() : Stream.of(files);
    }
}
