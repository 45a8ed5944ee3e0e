package dev.millrace.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.format.RowCutter.Edges;
import dev.millrace.format.RowCutter.Supply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RowCutterTest {
    private static final Edges QUOTED =
            new QuotedRows(List.of(new byte[] {','}), new byte[] {'"'}, new byte[] {'\\'}, QuotedRows.Rules.FLINK);

    private final Random random = new Random(Long.getLong("millrace.seed", 3));

    @Test
    void rowsDoNotDependOnHowTheBytesArrive() throws IOException {
        List<String> pieces = List.of(
                "\n", "\n", "\r", "\r\n", " ", "a", "中", ",", "\"", "\\", "{", "}", "[", "]", ":", "{\"a\":", "\"b\"");
        List<Supplier<Edges>> kinds =
                List.of(() -> Edges.LINES, () -> QUOTED, () -> new JsonRows(true), () -> new JsonRows(false));
        for (int round = 0; round < 300 * Integer.getInteger("millrace.effort", 1); round++) {
            String text = random.ints(random.nextInt(40), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            byte[] file = text.getBytes(UTF_8);
            for (Supplier<Edges> kind : kinds) {
                assertThat(rows(trickling(file), kind.get(), Supply.LIVE))
                        .as(text)
                        .isEqualTo(rows(new ByteArrayInputStream(file), kind.get(), Supply.WHOLE));
            }
        }
    }

    @Test
    void handsOverATypedLineWithoutWaitingForTheNext() throws IOException {
        InputStream keyboard = new ByteArrayInputStream("a\n".getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] bytes, int start, int count) {
                assertThat(available()).as("bytes that have been typed").isPositive();
                return super.read(bytes, start, count);
            }
        };
        RowCutter cutter = new RowCutter(NotText.refusing(keyboard), Long.MAX_VALUE, Edges.LINES, Supply.LIVE);
        assertThat(cutter.next().orElseThrow().text().get(0)).hasToString("a");
    }

    @Test
    void takesTheLongestRowAndNamesALongerOne() throws IOException {
        byte[] file = new byte[2 * RowCutter.MAX_ROW_BYTES + 100];
        Arrays.fill(file, (byte) 'x');
        file[RowCutter.MAX_ROW_BYTES] = '\n';
        RowCutter cutter = new RowCutter(new ByteArrayInputStream(file), Long.MAX_VALUE, Edges.LINES, Supply.WHOLE);
        assertThat(cutter.next().orElseThrow().text().get(0).length()).isEqualTo(RowCutter.MAX_ROW_BYTES);
        assertThatThrownBy(cutter::next).hasMessage("line 2 is longer than 64 MiB, the limit for a row");
    }

    @Test
    void looksForAClosingQuoteNoFurtherThanARowMayGo() throws IOException {
        int lines = RowCutter.MAX_ROW_BYTES / 1000 + 100;
        byte[] file = ("\"open\n" + ("x".repeat(999) + "\n").repeat(lines) + "shut\"\n").getBytes(UTF_8);
        RowCutter cutter = new RowCutter(new ByteArrayInputStream(file), Long.MAX_VALUE, QUOTED, Supply.WHOLE);
        int count = 0;
        for (Optional<RowCutter.Rows> next = cutter.next(); next.isPresent(); next = cutter.next()) {
            count += next.get().text().count();
        }
        assertThat(count).isEqualTo(lines + 2);
    }

    private static List<String> rows(InputStream input, Edges edges, Supply supply) throws IOException {
        RowCutter cutter = new RowCutter(input, Long.MAX_VALUE, edges, supply);
        List<String> rows = new ArrayList<>();
        for (Optional<RowCutter.Rows> next = cutter.next(); next.isPresent(); next = cutter.next()) {
            for (int row = 0; row < next.get().text().count(); row++) {
                rows.add(next.get().lineNumbers()[row] + ":" + next.get().text().get(row));
            }
        }
        return rows;
    }

    private InputStream trickling(byte[] file) {
        return new ByteArrayInputStream(file) {
            @Override
            public synchronized int read(byte[] bytes, int start, int count) {
                return super.read(bytes, start, Math.min(count, 1 + random.nextInt(12)));
            }

            @Override
            public synchronized int available() {
                return 0;
            }
        };
    }
}
