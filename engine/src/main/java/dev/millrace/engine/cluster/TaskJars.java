package dev.millrace.engine.cluster;

import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.home.FileTrees;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** The jars that a job's tasks need beyond Flink's own. The parser, the planner and the catalog are not among them. */
final class TaskJars implements AutoCloseable {
    /** One class of each. */
    private static final List<String> LIBRARIES = List.of(
            "dev.millrace.core.batch.Batch",
            "dev.millrace.format.TextFormat",
            "dev.millrace.expression.Expr",
            "dev.millrace.operator.window.WindowSpec",
            "dev.millrace.connector.kerberos.Kerberos",
            "org.codehaus.janino.SimpleCompiler",
            "org.codehaus.commons.compiler.CompileException",
            "com.fasterxml.jackson.core.JsonFactory",
            "org.apache.kafka.clients.consumer.KafkaConsumer",
            "com.github.luben.zstd.Zstd",
            "net.jpountz.lz4.LZ4Factory",
            "org.xerial.snappy.Snappy");

    private final Path directory;
    private final Map<Path, Path> packed = new HashMap<>();

    TaskJars(Path directory) {
        this.directory = directory;
    }

    /** Those of every job, and those that hold the given classes. */
    synchronized List<Path> paths(List<String> classes) {
        Set<Path> jars = new LinkedHashSet<>();
        try {
            for (String name :
                    Stream.concat(LIBRARIES.stream(), classes.stream()).toList()) {
                Path source = source(Class.forName(name, false, TaskJars.class.getClassLoader()));
                if (Files.isDirectory(source) && !packed.containsKey(source)) {
                    packed.put(source, pack(source, "classes-" + packed.size() + ".jar"));
                }
                jars.add(packed.getOrDefault(source, source));
            }
        } catch (ClassNotFoundException | IOException | URISyntaxException e) {
            throw new MillraceException(null, "cannot gather the jars to send to the cluster: " + e, null, e);
        }
        return List.copyOf(jars);
    }

    @Override
    public void close() {
        FileTrees.delete(directory);
    }

    private static Path source(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    /** In an IDE or a build, a module is a directory of classes. */
    private Path pack(Path classes, String name) throws IOException {
        Path jar = Files.createDirectories(directory).resolve(name);
        try (JarOutputStream output = new JarOutputStream(Files.newOutputStream(jar));
                Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                output.putNextEntry(
                        new JarEntry(classes.relativize(file).toString().replace('\\', '/')));
                Files.copy(file, output);
            }
        }
        return jar;
    }
}
