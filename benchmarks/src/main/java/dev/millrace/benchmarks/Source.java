package dev.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.benchmarks.trial.Checksum;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/**
 * The streams that workloads read, as comma-separated lines or JSON in event-time order. A row depends only on the shape and on
 * its own number, so partitions can be generated side by side.
 */
enum Source {
    /** What users bought. Each row's user is drawn uniformly from the keys. */
    SALES("ts BIGINT, user_id STRING, item_id BIGINT, channel STRING, quantity INT, amount BIGINT"),
    /** The same, of the {@link Items} that there are. */
    ITEM_SALES("ts BIGINT, user_id STRING, item_id BIGINT, channel STRING, quantity INT, amount BIGINT"),

    /** JSON objects of eight fields, one of them nested, of which these are wanted. */
    CLICKS("ts BIGINT, user_id STRING, item_id BIGINT, channel STRING, page STRING"),

    /** A fifth of a join's rows. */
    ORDERS("ts BIGINT, order_id STRING, user_id STRING, channel STRING, store_id INT"),
    /** Four for each order, which follow it half a second apart. */
    ORDER_LINES("ts BIGINT, order_id STRING, item_id BIGINT, quantity INT, amount BIGINT"),
    /**
     * Four for each order on average, each of a random order of the last six seconds. About one order in fifty has
     * none.
     */
    SHIPMENTS("ts BIGINT, order_id STRING, item_id BIGINT, quantity INT, amount BIGINT"),
    /** The same, but a tenth of the join's rows are shipments of the first order. */
    SKEWED_SHIPMENTS("ts BIGINT, order_id STRING, item_id BIGINT, quantity INT, amount BIGINT"),

    /** Orders of 100 bytes. */
    LARGE_ORDERS("ts BIGINT, order_id STRING, user_id STRING, remark STRING"),
    /** Shipments of 100 bytes, each of any order, earlier or later. */
    LARGE_SHIPMENTS("ts BIGINT, order_id STRING, item_id BIGINT, remark STRING"),

    /** Sales of {@link Products}. About one in twenty is of a product that the table lacks. */
    PRODUCT_SALES("ts BIGINT, user_id STRING, item_id BIGINT, channel STRING, quantity INT, amount BIGINT");

    private static final int SHIPPING_SECONDS = 6;
    private static final int SKEWED_ONE_IN = 8;
    private static final int LARGE_ROW_BYTES = 100;
    private static final int LINES_PER_ORDER = 4;
    private static final int ROWS_PER_ORDER = LINES_PER_ORDER + 1;
    private static final List<String> CHANNELS = List.of("web", "mobile", "store", "phone");

    private final String columns;

    Source(String columns) {
        this.columns = columns;
    }

    String columns() {
        return columns;
    }

    boolean isJson() {
        return this == CLICKS;
    }

    String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    String topic(Shape shape) {
        return sqlName() + "-" + shape.rows();
    }

    long rows(Shape shape) {
        return switch (this) {
            case SALES, ITEM_SALES, PRODUCT_SALES, CLICKS -> shape.rows();
            case ORDERS, LARGE_ORDERS -> orders(shape);
            case ORDER_LINES, SHIPMENTS, SKEWED_SHIPMENTS, LARGE_SHIPMENTS -> shape.rows() - orders(shape);
        };
    }

    byte[] line(Shape shape, long row) {
        SplittableRandom random = new SplittableRandom(hash(shape, row));
        String line = switch (this) {
            case CLICKS ->
                "{\"ts\":" + shape.millisAt(row) + ",\"session\":\"" + orderId(shape, row / 20) + "\",\"user_id\":\""
                        + user(shape, random) + "\",\"item_id\":" + item(random) + ",\"channel\":\"" + channel(random)
                        + "\",\"device\":{\"os\":\"android\",\"version\":" + quantity(random)
                        + "},\"page\":\"/shop/" + random.nextInt(500) + "\",\"millis\":" + amount(random) + "}";
            case SALES, ITEM_SALES, PRODUCT_SALES ->
                shape.millisAt(row) + "," + user(shape, random) + ","
                        + soldItem(shape, random) + "," + channel(random) + ","
                        + quantity(random) + "," + amount(random);
            case ORDERS ->
                shape.millisAt(row * ROWS_PER_ORDER) + "," + orderId(shape, row) + "," + user(shape, random) + ","
                        + channel(random) + "," + random.nextInt(500);
            case ORDER_LINES, SHIPMENTS, SKEWED_SHIPMENTS ->
                lineStart(shape, row, random) + "," + quantity(random) + "," + amount(random);
            case LARGE_ORDERS ->
                withRemark(
                        shape.millisAt(row * ROWS_PER_ORDER) + "," + orderId(shape, row) + "," + user(shape, random),
                        random);
            case LARGE_SHIPMENTS -> withRemark(lineStart(shape, row, random), random);
        };
        return line.getBytes(UTF_8);
    }

    private static long orders(Shape shape) {
        return shape.rows() / ROWS_PER_ORDER;
    }

    private String lineStart(Shape shape, long line, SplittableRandom random) {
        return shape.millisAt(line * ROWS_PER_ORDER / LINES_PER_ORDER) + ","
                + orderId(shape, orderOfLine(shape, line, random)) + "," + item(random);
    }

    private long orderOfLine(Shape shape, long line, SplittableRandom random) {
        if (this == LARGE_SHIPMENTS) {
            return random.nextLong(orders(shape));
        } else if (this == SKEWED_SHIPMENTS && random.nextInt(SKEWED_ONE_IN) == 0) {
            return 0;
        }
        long ordersPerSecond = shape.rowsPerSecond() / ROWS_PER_ORDER;
        long ordersSince = this == ORDER_LINES
                ? line % LINES_PER_ORDER * Math.max(1, ordersPerSecond / 2)
                : random.nextLong(Math.max(1, ordersPerSecond * SHIPPING_SECONDS));
        return Math.floorMod(line / LINES_PER_ORDER - ordersSince, orders(shape));
    }

    /** Random digits, which do not compress well, fill the line. */
    private static String withRemark(String start, SplittableRandom random) {
        StringBuilder line = new StringBuilder(start).append(',');
        while (line.length() < LARGE_ROW_BYTES) {
            line.append(Long.toHexString(random.nextLong()));
        }
        return line.substring(0, LARGE_ROW_BYTES);
    }

    private int soldItem(Shape shape, SplittableRandom random) {
        return switch (this) {
            case ITEM_SALES -> random.nextInt(Items.ROWS);
            case PRODUCT_SALES -> random.nextInt(new Products(shape).rows() * 21 / 20);
            default -> item(random);
        };
    }

    /** Twelve hexadecimal digits. */
    private static String orderId(Shape shape, long order) {
        return Long.toHexString(hash(shape, order) >>> 16 | 1L << 47);
    }

    private static String user(Shape shape, SplittableRandom random) {
        return "user" + (1_000_000L + random.nextInt(shape.keys()));
    }

    private static int item(SplittableRandom random) {
        return random.nextInt(1_000_000);
    }

    private static String channel(SplittableRandom random) {
        return CHANNELS.get(random.nextInt(CHANNELS.size()));
    }

    private static int quantity(SplittableRandom random) {
        return random.nextInt(1, 10);
    }

    private static int amount(SplittableRandom random) {
        return random.nextInt(1, 10_000);
    }

    private static long hash(Shape shape, long row) {
        return Checksum.scramble(Checksum.scramble(shape.seed()) + row);
    }
}
