package dev.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.error.MillraceException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Surveys and reads topics of a real broker. */
@Timeout(120)
@SuppressWarnings("FutureReturnValueIgnored") // What was sent is read back.
class KafkaFeedIT extends BrokerFixture {
    private static final Duration FOR_EVER = Duration.ofHours(1);

    private final String topic = cluster.newName();

    @ParameterizedTest
    @ValueSource(strings = {"none", "lz4", "zstd"})
    void everyMessageArrivesOnceInBoundedGroups(String compression) {
        Random random = new Random(7);
        List<String> expected = new ArrayList<>();
        try (var producer = cluster.producer("compression.type", compression)) {
            for (int i = 0; i < 30_000; i++) {
                int length = i < 15_000 ? random.nextInt(20) : random.nextInt(1000);
                String value = random.nextInt(50) == 0 ? null : i + "é".repeat(length);
                producer.send(new ProducerRecord<>(topic, 0, 1000L + i, i % 2 == 0 ? "key" : null, value));
                expected.add(i + "@" + (1000 + i) + ":" + Objects.requireNonNullElse(value, ""));
            }
        }
        List<Messages> groups = readToEnd(feed(Map.of("max.poll.records", "10000")), 0);

        List<String> actual = new ArrayList<>();
        for (Messages group : groups) {
            int bytes = 0;
            for (int i = 0; i < group.count(); i++) {
                assertThat(bytes).isLessThan(MessageGroups.MAX_BYTES);
                bytes += group.ends()[i] - group.starts()[i];
                actual.add(group.positions()[i] + "@" + group.timestamps()[i] + ":" + text(group, i));
            }
            assertThat(group.count()).isLessThanOrEqualTo(Batch.PREFERRED_SIZE);
            assertThat(group.nextPosition()).isEqualTo(actual.size());
        }
        assertThat(actual).isEqualTo(expected);
    }

    @Test
    void aNewJobStartsAtItsGroupsOffsetsOrByItsRule() {
        cluster.topics().create(topic, 2);
        cluster.produce(topic, 0, "a", "b", "c");
        cluster.produce(topic, 1, "d");
        assertThat(startPositions(Map.of())).isEqualTo(Map.of(0, 3L, 1, 1L));
        assertThat(startPositions(Map.of("auto.offset.reset", "earliest"))).isEqualTo(Map.of(0, 0L, 1, 0L));
        assertThat(startPositions(Map.of("auto.offset.reset", "smallest"))).isEqualTo(Map.of(0, 0L, 1, 0L));

        Map<String, String> group = Map.of("group.id", "billing");
        try (Feed.Reader reader = feed(group).read()) {
            reader.assign(0, 3);
            while (startPositions(group).get(0) != 2) {
                reader.commit(Map.of(0, 2L, 1, Feed.Reader.EARLIEST));
                reader.poll(Duration.ofMillis(50));
            }
        }
        assertThat(startPositions(group)).isEqualTo(Map.of(0, 2L, 1, 1L));
        assertThatThrownBy(() -> startPositions(Map.of("group.id", "billing", "auto.offset.reset", "none")))
                .hasMessageStartingWith("no offset is committed for partition 1");
    }

    @Test
    void positionsPassMarkersAndAbortedMessagesButNotOpenTransactions() {
        try (var producer = cluster.producer("transactional.id", topic);
                Feed.Survey survey = feed(Map.of()).survey()) {
            producer.initTransactions();
            for (String value : List.of("committed", "aborted", "open")) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(topic, value));
                producer.flush();
                switch (value) {
                    case "committed" -> producer.commitTransaction();
                    case "aborted" -> producer.abortTransaction();
                    default -> assertThat(survey.endPositions()).isEqualTo(Map.of(0, 4L));
                }
            }
            assertThat(texts(readToEnd(feed(Map.of()), 0))).containsExactly("committed");
            List<Messages> afterTheCommitted = readToEnd(feed(Map.of()), 1);
            assertThat(texts(afterTheCommitted)).isEmpty();
            assertThat(afterTheCommitted)
                    .last()
                    .extracting(Messages::nextPosition)
                    .isEqualTo(4L);
        }
    }

    @Test
    void anExpiredPositionGoesOnFromTheOldestMessageAndReportsTheGap() throws Exception {
        cluster.produce(topic, 0, "a", "b", "c", "d", "e");
        deleteBefore(3);
        List<Messages> resumed = readToEnd(feed(Map.of()), 1);
        assertThat(texts(resumed)).containsExactly("d", "e");
        assertThat(resumed).extracting(Messages::expired).containsExactly(2L, 0L);

        deleteBefore(5);
        assertThat(readToEnd(feed(Map.of()), Feed.Reader.EARLIEST))
                .singleElement()
                .satisfies(only -> {
                    assertThat(only.nextPosition()).isEqualTo(5);
                    assertThat(only.expired()).isZero();
                });
    }

    @Test
    void aPositionFromAnEarlierTopicOfTheSameNameStartsOver() {
        cluster.produce(topic, 0, "a", "b");
        assertThat(texts(readToEnd(feed(Map.of()), 100))).containsExactly("a", "b");
    }

    @Test
    void aPausedPartitionWaitsWhileOthersGoOn() {
        cluster.topics().create(topic, 2);
        cluster.produce(topic, 0, "held");
        cluster.produce(topic, 1, "free");
        try (Feed.Reader reader = feed(Map.of()).read()) {
            reader.assign(0, Feed.Reader.EARLIEST);
            reader.assign(1, Feed.Reader.EARLIEST);
            reader.setPaused(0, true);
            assertThat(nextTexts(reader)).containsExactly("free");
            assertThat(texts(reader.poll(Duration.ofMillis(300)))).isEmpty();
            reader.setPaused(0, false);
            assertThat(nextTexts(reader)).containsExactly("held");
        }
    }

    @Test
    void aWakeUpEndsAPollWithOrWithoutPartitions() {
        cluster.topics().create(topic, 1);
        try (Feed.Reader reader = feed(Map.of()).read()) {
            reader.wakeUp();
            assertThat(reader.poll(FOR_EVER)).isEmpty();
            reader.assign(0, 0);
            reader.poll(Duration.ZERO);
            CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(reader::wakeUp);
            assertThat(reader.poll(FOR_EVER)).isEmpty();
        }
    }

    @Test
    void aReaderRidesOutARestartOfTheBroker(@TempDir Path directory) {
        Feed.Reader reader;
        try (TestCluster before = new TestCluster(directory)) {
            before.produce(topic, 0, "before");
            reader = before.topics().feed(topic).read();
            reader.assign(0, 0);
            assertThat(nextTexts(reader)).containsExactly("before");
            assertThat(reader.trouble()).isEmpty();
        }
        awaitTrouble(reader, "cannot reach Kafka at 127.0.0.1:");
        try (TestCluster after = new TestCluster(directory);
                reader) {
            after.produce(topic, 0, "after");
            assertThat(nextTexts(reader)).containsExactly("after");
            while (reader.trouble().isPresent()) {
                reader.poll(FOR_EVER);
            }
        }
    }

    @Test
    void aTopicThatWasCreatedAgainMeanwhileIsReadFromItsStartThoughItIsLonger() {
        cluster.produce(topic, 0, "old");
        List<Messages> before = readToEnd(feed(Map.of()), 0);
        byte[] bookmark = before.get(before.size() - 1).bookmark();
        cluster.produce(topic, 0, "next");
        try (Feed.Reader reader = feed(Map.of()).read()) {
            reader.resume(0, 1, bookmark);
            assertThat(nextTexts(reader)).containsExactly("next");
            assertThat(reader.trouble()).isEmpty();
        }

        cluster.topics().delete(List.of(topic));
        cluster.produce(topic, 0, "a", "b", "c");
        try (Feed.Reader reader = feed(Map.of()).read()) {
            reader.resume(0, 1, bookmark);
            assertThat(nextTexts(reader)).startsWith("a");
            assertThat(reader.trouble().orElseThrow()).contains("was deleted and created again");
            assertThatThrownBy(() -> reader.resume(0, 1, new byte[] {2})).hasMessageContaining("of version 2");
        }
    }

    @Test
    void aDeletedTopicIsNamedAndLeftToItsOwnerToCreate() {
        cluster.topics().create(topic, 2);
        try (Feed.Reader reader = feed(Map.of()).read();
                Feed.Survey survey = feed(Map.of()).survey()) {
            survey.endPositions().forEach(reader::assign);
            cluster.topics().delete(List.of(topic));
            awaitTrouble(reader, "topic " + topic + " at " + cluster.address() + " no longer exists");
            assertThatThrownBy(survey::endPositions).hasMessageEndingWith("no longer exists");
            assertThat(cluster.topics().names()).doesNotContain(topic);

            cluster.topics().create(topic, 1);
            awaitTrouble(reader, "no longer has partition 1");
            cluster.topics().create(topic, 2);
            cluster.produce(topic, 1, "back");
            assertThat(nextTexts(reader)).containsExactly("back");
        }
    }

    @Test
    void aReaderOfManyPartitionsFetchesLittleOfEachAndStillGetsLargerMessages() {
        cluster.topics().create(topic, 1);
        List<String> sent = IntStream.range(0, 100)
                .mapToObj(i -> i + "x".repeat(i == 50 ? 200_000 : 1000))
                .toList();
        try (var producer = cluster.producer("compression.type", "none")) {
            sent.forEach(text -> producer.send(new ProducerRecord<>(topic, 0, null, text)));
        }
        try (Feed.Reader reader = feed(Map.of()).read(10_000)) {
            reader.assign(0, 0);
            List<String> read = new ArrayList<>(nextTexts(reader));
            assertThat(read).hasSizeLessThanOrEqualTo(32);
            while (read.size() < sent.size()) {
                read.addAll(nextTexts(reader));
            }
            assertThat(read).isEqualTo(sent);
        }
    }

    private static void awaitTrouble(Feed.Reader reader, String words) {
        while (!reader.trouble().orElse("").contains(words)) {
            assertThat(texts(reader.poll(FOR_EVER))).isEmpty();
        }
    }

    /** Each case waits until patience ends, so they run side by side. */
    @Test
    void silenceAndAMissingTopicAreErrorsThatNameThePlace() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (ServerSocket mute = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            String address = "127.0.0.1:" + mute.getLocalPort();
            Topics silent = new Topics(address);
            Future<?> listing = threads.submit(silent::names);
            Future<?> reading = threads.submit(() -> silent.consume(topic, false, message -> true));
            assertThatThrownBy(() -> startPositions(Map.of("allow.auto.create.topics", "false")))
                    .isInstanceOf(MillraceException.class)
                    .hasMessageStartingWith("topic " + topic + " at " + cluster.address() + " does not exist");
            for (Future<?> failure : List.of(listing, reading)) {
                assertThatThrownBy(failure::get)
                        .cause()
                        .isInstanceOf(MillraceException.class)
                        .hasMessage("cannot reach Kafka at " + address);
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private Feed feed(Map<String, String> consumerSettings) {
        return new KafkaFeed(
                new Clients(new Endpoint(cluster.address()), consumerSettings, Map.of()),
                Subscription.of(topic),
                Boundary.Committed.of("", consumerSettings, "latest"),
                null,
                List.of());
    }

    private Map<Integer, Long> startPositions(Map<String, String> consumerSettings) {
        try (Feed.Survey survey = feed(consumerSettings).survey()) {
            return survey.startPositions();
        }
    }

    private void deleteBefore(long offset) throws Exception {
        try (Admin admin = cluster.admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
                    .all()
                    .get();
        }
    }

    private static List<Messages> readToEnd(Feed feed, long position) {
        List<Messages> groups = new ArrayList<>();
        try (Feed.Survey survey = feed.survey();
                Feed.Reader reader = feed.read()) {
            long end = survey.endPositions().get(0);
            reader.assign(0, position);
            while (groups.isEmpty() || groups.get(groups.size() - 1).nextPosition() != end) {
                groups.addAll(reader.poll(FOR_EVER));
            }
        }
        return groups;
    }

    private static List<String> nextTexts(Feed.Reader reader) {
        List<String> texts = List.of();
        while (texts.isEmpty()) {
            texts = texts(reader.poll(FOR_EVER));
        }
        return texts;
    }

    private static List<String> texts(List<Messages> groups) {
        return groups.stream()
                .flatMap(group -> IntStream.range(0, group.count()).mapToObj(i -> text(group, i)))
                .toList();
    }

    private static String text(Messages group, int i) {
        return new String(group.bytes(), group.starts()[i], group.ends()[i] - group.starts()[i], UTF_8);
    }
}
