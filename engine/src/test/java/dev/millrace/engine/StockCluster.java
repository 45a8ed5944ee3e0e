package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.jdbc.server.TestDatabases;
import dev.millrace.engine.cluster.Polling;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * ZooKeeper, a leading and a standby JobManager, and two TaskManagers. Each is a process whose class path is the {@code
 * lib/} of Flink's distribution and nothing else.
 */
final class StockCluster implements AutoCloseable {
    private static final Path LOG = Path.of("target/stock-cluster.log");
    private static final int SLOTS = 4;

    /** Becomes the command, and leaves a watcher that kills it when this JVM's end of its input closes. */
    private static final String WHILE_PARENT_LIVES = "exec 3<&0; (read line <&3; kill -9 $$) 2>/dev/null & exec \"$@\"";

    private final HttpClient client =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final Path directory;
    private final Path lib;
    private final List<Integer> restPorts = List.of(JobFixture.closedPort(), JobFixture.closedPort());
    private final List<Process> processes = new ArrayList<>();
    private final Deque<Process> jobManagers = new ArrayDeque<>();
    private final Deque<Process> taskManagers = new ArrayDeque<>();

    StockCluster(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(TestDatabases.installed("apache-flink-libraries", "2.2.0"))) {
            lib = files.filter(file -> file.endsWith("pyflink/lib")).findAny().orElseThrow();
        }
        Files.deleteIfExists(LOG);
        this.directory = Files.createDirectories(directory);
        int zooKeeperPort = JobFixture.closedPort();
        Path zooKeeper = Files.writeString(directory.resolve("zoo.cfg"), """
                clientPortAddress=127.0.0.1
                clientPort=%d
                dataDir=%s/zookeeper
                tickTime=500
                admin.enableServer=false
                """.formatted(zooKeeperPort, directory));
        Files.writeString(directory.resolve("config.yaml"), """
                high-availability.type: zookeeper
                high-availability.storageDir: file://%1$s/recovery
                high-availability.zookeeper.quorum: 127.0.0.1:%2$d
                high-availability.zookeeper.client.session-timeout: 6 s
                high-availability.zookeeper.client.tolerate-suspended-connections: true
                heartbeat.interval: 500 ms
                jobmanager.rpc.address: 127.0.0.1
                jobmanager.bind-host: 127.0.0.1
                rest.address: 127.0.0.1
                rest.bind-address: 127.0.0.1
                web.refresh-interval: 100 ms
                io.tmp.dirs: %1$s
                web.tmpdir: %1$s
                pekko.ask.timeout: 1 min
                taskmanager.host: 127.0.0.1
                taskmanager.bind-host: 127.0.0.1
                taskmanager.numberOfTaskSlots: %3$d
                taskmanager.load-balance.mode: SLOTS
                taskmanager.cpu.cores: 1
                taskmanager.memory.task.heap.size: 256m
                taskmanager.memory.task.off-heap.size: 0m
                taskmanager.memory.framework.heap.size: 128m
                taskmanager.memory.framework.off-heap.size: 128m
                taskmanager.memory.managed.size: 256m
                taskmanager.memory.network.min: 32m
                taskmanager.memory.network.max: 32m
                taskmanager.memory.jvm-metaspace.size: 256m
                taskmanager.memory.jvm-overhead.min: 64m
                taskmanager.memory.jvm-overhead.max: 64m
                """.formatted(directory, zooKeeperPort, SLOTS));
        launch(
                "org.apache.flink.runtime.zookeeper.FlinkZooKeeperQuorumPeer",
                "--zkConfigFile",
                zooKeeper.toString(),
                "--peerId",
                "1");
        launchJobManager();
        for (int i = 0; i < 2; i++) {
            taskManagers.add(launch(
                    "org.apache.flink.runtime.taskexecutor.TaskManagerRunner", "--configDir", directory.toString()));
        }
    }

    /** Both JobManagers', the leader's first. */
    String address() {
        return restPorts.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));
    }

    /** The standby starts only now, so it is known which one leads. */
    void awaitStart() throws IOException {
        awaitFreeSlots(2 * SLOTS);
        launchJobManager();
    }

    void awaitFreeSlots(int slots) {
        await(restPorts, "\"slots-available\":" + slots + ",");
    }

    void awaitRunningJobs(int jobs) {
        await(restPorts, "\"jobs-running\":" + jobs + ",");
    }

    void killTaskManager() {
        kill(taskManagers.removeFirst());
    }

    void killLeader() {
        await(restPorts.subList(1, 2), "slots");
        kill(jobManagers.removeFirst());
    }

    /** What its processes have logged so far. */
    String warnings() throws IOException {
        return Files.readString(LOG);
    }

    @Override
    public void close() {
        List.copyOf(processes).forEach(this::kill);
    }

    /** Waits until the overview at one of the ports holds some text. */
    private void await(List<Integer> ports, String expected) {
        boolean seen = Polling.until(
                () -> {
                    assertThat(processes).allMatch(Process::isAlive);
                    return ports.stream().anyMatch(port -> overview(port).contains(expected));
                },
                Duration.ofMinutes(2));
        assertThat(seen).as(expected).isTrue();
    }

    private String overview(int port) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/overview"))
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .handle((response, failure) -> failure == null ? response.body() : "")
                .join();
    }

    private void kill(Process process) {
        process.destroyForcibly().onExit().join();
        processes.remove(process);
    }

    private void launchJobManager() throws IOException {
        jobManagers.add(launch(
                "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
                "--configDir",
                directory.toString(),
                "-D",
                "rest.port=" + restPorts.get(jobManagers.size())));
    }

    private Process launch(String... mainAndArguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                WHILE_PARENT_LIVES,
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx768m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + directory,
                "-Dlog4j2.level=WARN",
                "-cp",
                lib + "/*"));
        command.addAll(List.of(mainAndArguments));
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(LOG.toFile()))
                .start();
        processes.add(process);
        return process;
    }
}
