package dev.millrace.cli.soak;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The seeded rows that have been published, from which the expected results follow. */
record Input(List<Order> orders, List<Payment> payments) {
    /** The time of the rows that close every window. It is later than any other row's, and in the past. */
    static final long CLOSING_MILLIS = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();

    private static final long FIRST_MILLIS =
            Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
    private static final int CUSTOMERS = 200;
    private static final int AMOUNTS = 100;
    // Both are under the watermark's delay of five seconds, so no row is late.
    private static final int ORDER_DISORDER_MILLIS = 1000;
    private static final int PAYMENT_DISORDER_MILLIS = 4000;

    Input() {
        this(new ArrayList<>(), new ArrayList<>());
    }

    record Order(long id, String customer, long amount, long millis) {}

    record Payment(long id, long fee, long millis) {}

    /** Adds an order, and more often than not its payment. Event time moves by a millisecond. */
    void grow(Random random) {
        long id = orders.size();
        long millis = FIRST_MILLIS + id;
        orders.add(new Order(
                id,
                "c" + random.nextInt(CUSTOMERS),
                random.nextInt(AMOUNTS),
                millis + random.nextInt(ORDER_DISORDER_MILLIS)));
        if (random.nextInt(4) > 0) {
            payments.add(new Payment(id, random.nextInt(AMOUNTS), millis + random.nextInt(PAYMENT_DISORDER_MILLIS)));
        }
    }

    /** Adds an order and a payment that have no partners, and whose own windows stay open. */
    void addClosingRows() {
        long id = orders.size();
        orders.add(new Order(id, "last", 0, CLOSING_MILLIS));
        payments.add(new Payment(-id - 1, 0, CLOSING_MILLIS));
    }

    /** The orders that the final watermark has passed. */
    Stream<Order> closedOrders() {
        return orders.stream().filter(order -> order.millis() < CLOSING_MILLIS);
    }

    /** A row as a message holds it, and as the verifier compares it. */
    static String row(@Nullable Object... cells) {
        return Arrays.stream(cells).map(String::valueOf).collect(Collectors.joining(","));
    }
}
