package dev.millrace.benchmarks.parity;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * One seed's topics, of two partitions each. Every table has an {@code id} and the {@link Field}s.
 *
 * <ul>
 *   <li>{@code a} and {@code b} only grow. Their event time {@code ts} is out of order but never late, and two rows of
 *       a table have the same time only if they are the same in all else.
 *   <li>{@code bag} is a Debezium changelog with no key, and with duplicates.
 *   <li>{@code keyed} is a Debezium changelog, and {@code upserts} an upsert topic. Their key is {@code id}.
 *   <li>{@code versions} is an upsert topic with event time and no deletes.
 * </ul>
 */
final class Inputs {
    static final int PORTIONS = 4;

    private static final List<String> TOPICS = List.of("a", "b", "bag", "keyed", "upserts", "versions");
    private static final int PARTITIONS = 2;
    private static final int MESSAGES = 120;
    private static final int IDS = 50;
    private static final long START_MILLIS =
            Instant.parse("2025-01-01T15:59:40Z").toEpochMilli();
    private static final long TICK_MILLIS = 250;
    private static final int DISORDER_MILLIS = 3000;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

    private record Message(int partition, String key, String value) {}

    private final Dice dice;
    private final String zone;
    private final boolean timeIsAnInstant;
    private final Map<String, List<Message>> messages = new LinkedHashMap<>();

    Inputs(long seed) {
        dice = new Dice(seed);
        zone = dice.pick("UTC", "Asia/Shanghai", "Asia/Kolkata");
        timeIsAnInstant = dice.oneIn(2);
        messages.put("a", events());
        messages.put("b", events());
        messages.put("bag", bag());
        messages.put("keyed", keyed(false));
        messages.put("upserts", keyed(true));
        messages.put("versions", versions());
    }

    String zone() {
        return zone;
    }

    /** Declares the tables over the topics whose names have the prefix. */
    List<String> definitions(String brokers, String prefix, boolean bounded) {
        String time = (timeIsAnInstant ? ", millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3)" : ", ts TIMESTAMP(3)")
                + ", WATERMARK FOR ts AS ts - INTERVAL '5' SECOND";
        String key = ", PRIMARY KEY (id) NOT ENFORCED";
        String kafka = "'connector' = 'kafka', 'scan.startup.mode' = 'earliest-offset', 'format' = ";
        String upsert = "'connector' = 'upsert-kafka', 'key.format' = 'json', 'value.format' = 'json'";
        String table = "CREATE TABLE %s (id INT, "
                + Field.ALL.stream()
                        .map(field -> field.name() + " " + field.type())
                        .collect(Collectors.joining(", "))
                + "%s) WITH (%s, 'properties.bootstrap.servers' = '" + brokers + "', 'topic' = '" + prefix + "%s'"
                + (bounded ? ", 'scan.bounded.mode' = 'latest-offset')" : ")");
        return List.of(
                table.formatted("all_a", time, kafka + "'json'", "a"),
                table.formatted("all_b", time, kafka + "'json'", "b"),
                "CREATE VIEW a AS SELECT * FROM all_a WHERE id >= 0",
                "CREATE VIEW b AS SELECT * FROM all_b WHERE id >= 0",
                table.formatted("bag", "", kafka + "'debezium-json'", "bag"),
                table.formatted("keyed", key, kafka + "'debezium-json'", "keyed"),
                table.formatted("upserts", key, upsert, "upserts"),
                table.formatted("versions", time + key, upsert, "versions"));
    }

    void createTopics(String brokers, String prefix) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", brokers))) {
            admin.createTopics(TOPICS.stream()
                            .map(topic -> new NewTopic(prefix + topic, PARTITIONS, (short) 1))
                            .toList())
                    .all()
                    .get();
        }
    }

    /** Publishes the portions from {@code first} to before {@code end}. */
    void produce(String brokers, String prefix, int first, int end) throws ExecutionException, InterruptedException {
        // One request at a time: a new partition may refuse the first, and must not take the second before it.
        Map<String, Object> settings = Map.of("bootstrap.servers", brokers, "max.in.flight.requests.per.connection", 1);
        List<Future<?>> sent = new ArrayList<>();
        try (KafkaProducer<String, String> producer =
                new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            messages.forEach((topic, all) -> all.subList(all.size() * first / PORTIONS, all.size() * end / PORTIONS)
                    .forEach(message -> sent.add(producer.send(new ProducerRecord<>(
                            prefix + topic, message.partition(), message.key(), message.value())))));
        }
        for (var each : sent) {
            each.get();
        }
    }

    private List<Message> events() {
        NavigableMap<Double, Message> byArrival = new TreeMap<>();
        long millis = START_MILLIS;
        for (int id = 0; id < MESSAGES; id++) {
            millis += TICK_MILLIS * (dice.oneIn(40) ? dice.between(20, 200) : dice.between(1, 2));
            String row = row(id, millis);
            for (int copies = dice.oneIn(10) ? 2 : 1; copies > 0; copies--) {
                byArrival.put(
                        millis - START_MILLIS + dice.random().nextDouble() * DISORDER_MILLIS,
                        new Message(dice.below(PARTITIONS), null, row));
            }
        }
        return endingTime(new ArrayList<>(byArrival.values()));
    }

    private List<Message> versions() {
        List<Message> versions = new ArrayList<>();
        long millis = START_MILLIS;
        for (int i = 0; i < MESSAGES; i++) {
            millis += TICK_MILLIS * dice.between(1, 4);
            int id = dice.below(20);
            versions.add(upsert(id, row(id, millis)));
        }
        return endingTime(versions);
    }

    /** Adds rows that no query shows, a day later, so that a job whose input never ends yields everything too. */
    private List<Message> endingTime(List<Message> rows) {
        for (int partition = 0; partition < PARTITIONS; partition++) {
            int id = -100 + partition;
            rows.add(upsert(id, row(id, START_MILLIS + Duration.ofDays(1).toMillis())));
        }
        return rows;
    }

    /** An update gives its row a new id, so rows that have the same id are the same in all else. */
    private List<Message> bag() {
        List<Message> changes = new ArrayList<>();
        List<Message> present = new ArrayList<>();
        for (int id = 0; id < MESSAGES; id++) {
            boolean adds = present.isEmpty() || dice.oneIn(2);
            Message old = adds ? null : present.remove(dice.below(present.size()));
            Message added = null;
            if (adds && !present.isEmpty() && dice.oneIn(4)) {
                added = dice.pick(present);
            } else if (adds || dice.oneIn(2)) {
                added = new Message(adds ? dice.below(PARTITIONS) : old.partition(), null, row(id, 0));
            }
            if (added != null) {
                present.add(added);
            }
            changes.add(new Message(
                    (adds ? added : old).partition(),
                    null,
                    debezium(old == null ? null : old.value(), added == null ? null : added.value())));
        }
        return changes;
    }

    private List<Message> keyed(boolean upserts) {
        List<Message> changes = new ArrayList<>();
        Map<Integer, List<String>> present = new HashMap<>();
        for (int i = 0; i < MESSAGES; i++) {
            int id = dice.below(IDS);
            List<String> old = present.remove(id);
            if (old == null || !dice.oneIn(3)) {
                present.put(id, old == null ? values() : changed(old));
            }
            String after = row(id, 0, present.get(id));
            changes.add(
                    upserts ? upsert(id, after) : new Message(id % PARTITIONS, null, debezium(row(id, 0, old), after)));
        }
        return changes;
    }

    /** An update may keep the key of a join, or change it. */
    private List<String> changed(List<String> old) {
        List<String> fresh = values();
        return IntStream.range(0, old.size())
                .mapToObj(i -> (dice.oneIn(2) ? old : fresh).get(i))
                .toList();
    }

    private List<String> values() {
        return Field.ALL.stream()
                .map(field -> '"' + field.name() + "\":"
                        + (dice.oneIn(8) ? "null" : field.json().apply(dice)))
                .toList();
    }

    private String row(int id, long millis) {
        return row(id, millis, values());
    }

    private static String row(int id, long millis, List<String> values) {
        return values == null
                ? null
                : "{\"id\":%s,\"millis\":%s,\"ts\":\"%s\",%s}"
                        .formatted(id, millis, TIME.format(Instant.ofEpochMilli(millis)), String.join(",", values));
    }

    private static Message upsert(int id, String row) {
        return new Message(Math.floorMod(id, PARTITIONS), "{\"id\":" + id + "}", row);
    }

    private static String debezium(String before, String after) {
        return "{\"before\":%s,\"after\":%s,\"op\":\"%s\"}"
                .formatted(before, after, before == null ? "c" : after == null ? "d" : "u");
    }
}
