package dev.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Database;
import dev.millrace.benchmarks.trial.Updates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The MySQL table of {@link Workload#CDC_JOIN} and {@link Workload#LOOKUP_JOIN}. It has the columns of {@link Items}. */
record Products(Shape shape) {
    static final String SQL_NAME = "products";
    static final String SOLD_COLUMNS = "ts BIGINT, user_id STRING, title STRING, category STRING, total BIGINT";

    private static final int FULL_ROWS = 1_000_000;
    private static final int ROWS_PER_INSERT = 5000;
    private static final int UPDATES = 100;
    private static final int UPDATED_ONE_IN = 10;

    private record Product(int id, String title, String category, long price) {}

    /** Raises the price of the products from {@code first} to before {@code end}. */
    private record Rise(int first, int end, int amount) {}

    /** A million, unless the stream is short. */
    int rows() {
        return (int) Math.min(FULL_ROWS, 2 * shape.rows());
    }

    String table() {
        return SQL_NAME + "_" + rows();
    }

    void create(Database database) {
        database.execute(List.of("CREATE TABLE %s (%s, PRIMARY KEY (id))"
                .formatted(table(), Items.COLUMNS.replace("STRING", "VARCHAR(64)"))));
        database.execute(IntStream.iterate(0, first -> first < rows(), first -> first + ROWS_PER_INSERT)
                .mapToObj(this::insertion)
                .toList());
    }

    /** Transactions that together update as many rows as a tenth of the table. */
    Updates updates(Database database) {
        SplittableRandom random = new SplittableRandom(shape.seed());
        int length = Math.max(1, rows() / UPDATED_ONE_IN / UPDATES);
        List<Rise> rises = new ArrayList<>();
        for (int i = 0; i < UPDATES; i++) {
            int first = random.nextInt(rows() - length);
            rises.add(new Rise(first, first + length, random.nextInt(1, 100)));
        }
        return new Updates(
                database,
                SQL_NAME,
                rows(),
                shape.rows(),
                statements(rises, 1),
                statements(rises, -1),
                soldAfter(rises));
    }

    private String insertion(int first) {
        return IntStream.range(first, Math.min(rows(), first + ROWS_PER_INSERT))
                .mapToObj(this::product)
                .map(row -> "(" + row.id() + ",'" + row.title() + "','" + row.category() + "'," + row.price() + ")")
                .collect(Collectors.joining(",", "INSERT INTO " + table() + " VALUES ", ""));
    }

    private List<String> statements(List<Rise> rises, int sign) {
        return rises.stream()
                .map(rise -> "UPDATE %s SET price = price + %s WHERE id >= %s AND id < %s"
                        .formatted(table(), sign * rise.amount(), rise.first(), rise.end()))
                .toList();
    }

    /** What the query of {@link Workload#CDC_JOIN} gives in the end. */
    private Checksum soldAfter(List<Rise> rises) {
        int[] risen = new int[rows()];
        rises.forEach(rise -> IntStream.range(rise.first(), rise.end()).forEach(id -> risen[id] += rise.amount()));
        return new Checksum(
                shape.rows(),
                LongStream.range(0, shape.rows())
                        .parallel()
                        .map(row -> soldHash(row, risen))
                        .sum());
    }

    private long soldHash(long row, int[] risen) {
        String[] sale = new String(Source.PRODUCT_SALES.line(shape, row), UTF_8).split(",");
        int id = Integer.parseInt(sale[2]);
        long[] cells = {
            Long.parseLong(sale[0]), cell(sale[1]), Checksum.NULL_CELL, Checksum.NULL_CELL, Checksum.NULL_CELL
        };
        if (id < rows()) {
            Product product = product(id);
            cells[2] = cell(product.title());
            cells[3] = cell(product.category());
            cells[4] = Long.parseLong(sale[4]) * (product.price() + risen[id]);
        }
        return Checksum.scramble(Arrays.stream(cells).reduce(0, Checksum::withCell));
    }

    private Product product(int id) {
        SplittableRandom random = new SplittableRandom(Checksum.scramble(~shape.seed()) + id);
        return new Product(
                id,
                "product " + Long.toHexString(random.nextLong()),
                "category " + random.nextInt(200),
                random.nextInt(1, 10_000));
    }

    private static long cell(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return Checksum.textCell(bytes, 0, bytes.length);
    }
}
