package dev.millrace.cli.soak;

import static dev.millrace.cli.soak.Input.row;

import dev.millrace.cli.soak.Input.Order;
import dev.millrace.cli.soak.Input.Payment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The jobs of {@code soak.sql}, each with its target and a naive computation of the rows that it must hold. */
enum SoakJob {
    TUMBLING(Target.ORC),
    SLIDING(Target.PARTITIONED_TEXT),
    DISTINCTS(Target.KAFKA_EXACTLY_ONCE),
    TOTALS(Target.KEYED),
    WINDOW_JOIN(Target.PARTITIONED_ORC),
    MAP_JOIN(Target.KAFKA_AT_LEAST_ONCE),
    LOOKUP_JOIN(Target.TEXT),
    REGULAR_JOIN(Target.KEYED),
    INTERVAL_JOIN(Target.KAFKA_EXACTLY_ONCE),
    RUNNING_SUM(Target.FLINK_FILESYSTEM);

    private static final long SLIDE_MILLIS = 2000;
    private static final int SLIDES_PER_LONG_WINDOW = 5;
    private static final long PAYMENT_TERM_MILLIS = 2000;
    private static final Map<Long, Long> RATES = Map.of(0L, 7L, 1L, 8L, 2L, 9L, 3L, 10L, 4L, 11L);

    /** The ways in which results are stored. */
    enum Target {
        TEXT,
        ORC,
        PARTITIONED_TEXT,
        PARTITIONED_ORC,
        FLINK_FILESYSTEM,
        KEYED,
        KAFKA_AT_LEAST_ONCE,
        KAFKA_EXACTLY_ONCE
    }

    private record Group(long closedSeconds, Object key) {}

    private record Pair(Order order, Payment payment) {}

    private final Target target;

    SoakJob(Target target) {
        this.target = target;
    }

    Target target() {
        return target;
    }

    /** The name of its table or topic. */
    String table() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** No two are the same. */
    Stream<String> expected(Input input) {
        return switch (this) {
            case TUMBLING ->
                windows(
                        input,
                        1,
                        Order::customer,
                        (group, orders) -> row(
                                group.closedSeconds,
                                group.key,
                                orders.size(),
                                amounts(orders).sum()));
            case SLIDING ->
                windows(
                        input,
                        SLIDES_PER_LONG_WINDOW,
                        order -> order.amount() % 3,
                        (group, orders) -> row(
                                group.closedSeconds,
                                orders.size(),
                                amounts(orders).max().orElseThrow(),
                                group.key));
            case DISTINCTS ->
                windows(
                        input,
                        SLIDES_PER_LONG_WINDOW,
                        Order::customer,
                        (group, orders) -> row(
                                group.closedSeconds,
                                group.key,
                                amounts(orders).distinct().count()));
            case TOTALS ->
                byCustomer(input)
                        .map(orders -> row(
                                orders.get(0).customer(),
                                orders.size(),
                                amounts(orders).sum()));
            case WINDOW_JOIN ->
                pairs(input)
                        .filter(pair -> pair.order.millis() / SLIDE_MILLIS == pair.payment.millis() / SLIDE_MILLIS)
                        .map(pair -> row(pair.order.id(), pair.payment.fee(), pair.order.amount() % 2));
            case MAP_JOIN, LOOKUP_JOIN ->
                input.orders().stream()
                        .filter(order -> RATES.containsKey(order.amount() % 10))
                        .map(order -> row(order.id(), RATES.get(order.amount() % 10)));
            case REGULAR_JOIN -> {
                Map<Long, Long> fees = input.payments().stream().collect(Collectors.toMap(Payment::id, Payment::fee));
                yield input.orders().stream().map(order -> row(order.id(), order.amount(), fees.get(order.id())));
            }
            case INTERVAL_JOIN ->
                pairs(input)
                        .filter(pair -> pair.payment.millis() >= pair.order.millis()
                                && pair.payment.millis() <= pair.order.millis() + PAYMENT_TERM_MILLIS)
                        .map(pair -> row(pair.order.id(), pair.payment.fee()));
            case RUNNING_SUM -> byCustomer(input).flatMap(SoakJob::runningSums);
        };
    }

    private static Stream<String> windows(
            Input input, int slides, Function<Order, Object> key, BiFunction<Group, List<Order>, String> result) {
        Map<Group, List<Order>> groups = new HashMap<>();
        input.closedOrders().forEach(order -> {
            for (int slide = 1; slide <= slides; slide++) {
                long closed = Duration.ofMillis((order.millis() / SLIDE_MILLIS + slide) * SLIDE_MILLIS)
                        .toSeconds();
                groups.computeIfAbsent(new Group(closed, key.apply(order)), group -> new ArrayList<>())
                        .add(order);
            }
        });
        return groups.entrySet().stream().map(group -> result.apply(group.getKey(), group.getValue()));
    }

    /** Orders of the same millisecond count each other. */
    private static Stream<String> runningSums(List<Order> orders) {
        Map<Long, Long> sums = new TreeMap<>();
        orders.forEach(order -> sums.merge(order.millis(), order.amount(), Long::sum));
        long total = 0;
        for (Map.Entry<Long, Long> sum : sums.entrySet()) {
            total += sum.getValue();
            sum.setValue(total);
        }
        return orders.stream().map(order -> row(order.id(), sums.get(order.millis())));
    }

    private static Stream<List<Order>> byCustomer(Input input) {
        return input.closedOrders().collect(Collectors.groupingBy(Order::customer)).values().stream();
    }

    private static Stream<Pair> pairs(Input input) {
        return input.payments().stream()
                .filter(payment -> payment.id() >= 0)
                .map(payment -> new Pair(input.orders().get((int) payment.id()), payment));
    }

    private static LongStream amounts(List<Order> orders) {
        return orders.stream().mapToLong(Order::amount);
    }
}
