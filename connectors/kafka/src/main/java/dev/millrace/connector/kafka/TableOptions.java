package dev.millrace.connector.kafka;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.core.connect.Options;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/** The options of a {@code kafka} or {@code upsert-kafka} table, by Flink's names. Each getter checks what it reads. */
record TableOptions(DeclaredTable table, boolean upsert) {
    static final String TOPIC = "topic";
    static final String PATTERN = "topic-pattern";
    static final String BROKERS = "properties.bootstrap.servers";

    private static final String PROPERTIES = "properties.";
    private static final String STARTUP = "scan.startup.";
    private static final String BOUNDED = "scan.bounded.";
    private static final String GUARANTEE = "sink.delivery-guarantee";
    private static final String ID_PREFIX = "sink.transactional-id-prefix";
    private static final String PARTITIONER = "sink.partitioner";
    private static final String DISCOVERY = "scan.topic-partition-discovery.interval";
    private static final Pattern OFFSET = Pattern.compile("\\s*partition:(\\d{1,9})\\s*,\\s*offset:(\\d{1,18})\\s*");

    /** Flink's SQL jar renames Kafka's classes, so its users name login modules like this. */
    private static final String SHADED = "org.apache.flink.kafka.shaded.";

    private static final List<String> COMMON = List.of(
            "connector",
            "property-version",
            "scan.watermark.idle-timeout",
            TOPIC,
            PATTERN,
            "value.format",
            "key.format",
            "key.fields-prefix",
            "value.fields-include",
            BOUNDED + "mode",
            BOUNDED + "specific-offsets",
            BOUNDED + "timestamp-millis",
            GUARANTEE,
            ID_PREFIX);
    private static final List<String> PLAIN_ONLY = List.of(
            "format",
            "key.fields",
            STARTUP + "mode",
            STARTUP + "specific-offsets",
            STARTUP + "timestamp-millis",
            PARTITIONER);
    private static final Map<String, String> WITHOUT_EFFECT = Map.of(
            "scan.parallelism",
            "every part of a job has the job's parallelism",
            "sink.parallelism",
            "every part of a job has the job's parallelism",
            DISCOVERY,
            "new partitions and topics are always found, within seconds",
            "sink.buffer-flush.max-rows",
            "every change is written",
            "sink.buffer-flush.interval",
            "every change is written",
            "sink.transaction-naming-strategy",
            "each writer reuses a few transactional ids",
            "properties.enable.auto.commit",
            "offsets are committed at each checkpoint",
            "properties.auto.commit.interval.ms",
            "offsets are committed at each checkpoint");

    void check(Consumer<String> notices) {
        topics();
        clients();
        start();
        end();
        isFixed();
        transactionPrefix();
        refuse("sink.semantic", "Use '" + GUARANTEE + "'.");
        refuse(PROPERTIES + ProducerConfig.TRANSACTIONAL_ID_CONFIG, "Use '" + GUARANTEE + "' and '" + ID_PREFIX + "'.");
        if (text(DISCOVERY)
                .filter(interval -> interval.matches("\\s*0+\\s*\\p{Alpha}*\\s*"))
                .isPresent()) {
            refuse(DISCOVERY, "New partitions are always read, and 0 would say otherwise. Leave it out.");
        }
        if (upsert) {
            PLAIN_ONLY.forEach(key -> refuse(
                    key,
                    "An upsert-kafka table has a 'key.format' and a 'value.format', is"
                            + " partitioned by its PRIMARY KEY, and is read from its oldest message."));
        }
        Set<String> known = new TreeSet<>(COMMON);
        known.addAll(PLAIN_ONLY);
        known.addAll(MessageFormats.of(this).optionNames());
        ConsumerConfig.configNames().forEach(name -> known.add(PROPERTIES + name));
        ProducerConfig.configNames().forEach(name -> known.add(PROPERTIES + name));
        for (String key : new TreeSet<>(table.options().keySet())) {
            if (WITHOUT_EFFECT.containsKey(key)) {
                notices.accept("'" + key + "' has no effect: " + WITHOUT_EFFECT.get(key));
            } else if (key.startsWith("scan.watermark.alignment.") || key.equals("scan.watermark.emit.strategy")) {
                notices.accept(
                        "'" + key + "' has no effect: a job has one watermark, and keeps its partitions near it");
            } else if (!known.contains(key)) {
                notices.accept("'" + key + "' is not an option of " + table.name()
                        + Suggestions.nearest(key, known)
                                .map(near -> "; did you mean '" + near + "'?")
                                .orElse(""));
            }
        }
    }

    Subscription topics() {
        if (text(TOPIC).isPresent() == text(PATTERN).isPresent()) {
            throw problem(
                    "needs exactly one of 'topic' and 'topic-pattern'", "Name several topics as 'topic' = 'a;b'.");
        } else if (text(TOPIC).isPresent()) {
            return new Subscription(list(required(TOPIC)), null, null);
        }
        try {
            return new Subscription(List.of(), Pattern.compile(required(PATTERN)), null);
        } catch (PatternSyntaxException e) {
            throw problem("has a 'topic-pattern' that is not a regular expression: " + e.getDescription(), null);
        }
    }

    /** Every {@code properties.*} goes to consumers and producers alike, but for those that only the other knows. */
    Clients clients() {
        Map<String, String> consumer = Clients.below(PROPERTIES, table.options());
        Kerberos.among(table.settings()).forEach(consumer::putIfAbsent);
        consumer.replaceAll((key, value) -> value.replace(SHADED, ""));
        consumer.remove(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG);
        Map<String, String> producer = new HashMap<>(consumer);
        Set<String> consumerNames = ConsumerConfig.configNames();
        Set<String> producerNames = ProducerConfig.configNames();
        consumer.keySet().removeIf(key -> producerNames.contains(key) && !consumerNames.contains(key));
        producer.keySet().removeIf(key -> consumerNames.contains(key) && !producerNames.contains(key));
        Endpoint endpoint = new Endpoint(required(BROKERS));
        Clients.checkValues(PROPERTIES, consumer, ConsumerConfig.configDef());
        Clients.checkValues(PROPERTIES, producer, ProducerConfig.configDef());
        return new Clients(endpoint, consumer, producer);
    }

    Boundary start() {
        Boundary.Committed committed = Boundary.Committed.of(PROPERTIES, table.options(), "none");
        String mode = upsert
                ? "earliest-offset"
                : choice(
                        STARTUP + "mode",
                        "group-offsets",
                        "earliest-offset",
                        "latest-offset",
                        "timestamp",
                        "specific-offsets");
        return mode.equals("group-offsets")
                ? new Boundary.Committed(
                        committed.fallback(),
                        "Set 'scan.startup.mode' to 'earliest-offset' or 'latest-offset', or"
                                + " 'properties.auto.offset.reset' to 'earliest' or 'latest'.")
                : boundary(STARTUP, mode);
    }

    /** Null if the table is read for ever. */
    @Nullable
    Boundary end() {
        String mode = choice(
                BOUNDED + "mode", "unbounded", "latest-offset", "group-offsets", "timestamp", "specific-offsets");
        return switch (mode) {
            case "unbounded" -> null;
            case "group-offsets" -> new Boundary.Committed(null, "Choose another 'scan.bounded.mode'.");
            default -> boundary(BOUNDED, mode);
        };
    }

    /** Whether each writer keeps to one partition. */
    boolean isFixed() {
        String partitioner = choice(PARTITIONER, "default", "fixed", "round-robin");
        if (partitioner.equals("round-robin") && text("key.fields").isPresent()) {
            throw problem("has keys, so its 'sink.partitioner' cannot be 'round-robin'", "Use 'default' or 'fixed'.");
        }
        return partitioner.equals("fixed");
    }

    /** Null unless delivery is exactly once. */
    @Nullable
    String transactionPrefix() {
        return choice(GUARANTEE, "at-least-once", "exactly-once", "none").equals("exactly-once")
                ? text(ID_PREFIX).orElse("millrace")
                : null;
    }

    Optional<String> text(String key) {
        return Optional.ofNullable(table.options().get(key));
    }

    String required(String key) {
        return text(key)
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .orElseThrow(() -> problem("has no '" + key + "'", "Add '" + key + "' = '…' to its WITH options."));
    }

    /** The first choice is the default. */
    String choice(String key, String... choices) {
        return new Options(table.options()).choice(key, List.of(choices));
    }

    MillraceException problem(String predicate, @Nullable String remedy) {
        return new MillraceException("table " + table.name() + " " + predicate, remedy);
    }

    static List<String> list(String items) {
        return Stream.of(items.split(";")).map(String::strip).distinct().toList();
    }

    private Boundary boundary(String prefix, String mode) {
        return switch (mode) {
            case "earliest-offset" -> Boundary.Edge.EARLIEST;
            case "latest-offset" -> Boundary.Edge.LATEST;
            case "timestamp" -> {
                String key = prefix + "timestamp-millis";
                yield new Boundary.AtTime(
                        new Options(Map.of(key, required(key))).number(List.of(key), 0, Long.MAX_VALUE, 0));
            }
            default -> offsets(prefix + "specific-offsets");
        };
    }

    private Boundary offsets(String key) {
        if (!topics().isSingle()) {
            throw problem(
                    "reads several topics, so it cannot use '" + key + "'",
                    "Use a timestamp, or a table for each topic.");
        }
        Map<Integer, Long> offsets = new HashMap<>();
        for (String item : list(required(key))) {
            var parts = OFFSET.matcher(item);
            if (!parts.matches()) {
                throw new MillraceException(
                        key + " cannot hold '" + item + "'",
                        "Write it as 'partition:0,offset:42;partition:1,offset:300'.");
            }
            offsets.put(Integer.valueOf(parts.group(1)), Long.valueOf(parts.group(2)));
        }
        return new Boundary.Given(topics().names().get(0), offsets);
    }

    private void refuse(String key, String remedy) {
        if (text(key).isPresent()) {
            throw problem("cannot have the option '" + key + "'", remedy);
        }
    }
}
