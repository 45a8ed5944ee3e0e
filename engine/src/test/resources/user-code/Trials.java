package trial;

import io.transwarp.slipstream.api.sink.writer.vendor.custom.CustomWriter;
import io.transwarp.slipstream.api.source.CustomDataSource;
import io.transwarp.streaming.sql.api.decoder.ArrayDecoder;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Properties;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.InputGroup;
import org.apache.flink.table.api.dataview.ListView;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;

/** Classes that misbehave, or that tell what was done to them. */
public class Trials {
    /** Counts up for ever. Like a queue it never gives a number twice, since it goes on where the last one closed. */
    public static class Counter extends CustomDataSource {
        private Path file;
        private int next;
        private boolean rested;

        public void init(int id, Properties params) throws IOException {
            file = Path.of(params.getProperty("file"));
            next = Files.exists(file) ? Integer.parseInt(Files.readString(file)) : 0;
        }

        public byte[] poll() {
            rested = next % 100 == 0 && !rested;
            return rested ? null : Integer.toString(next++).getBytes();
        }

        public void close() throws IOException {
            Files.writeString(file, Integer.toString(next));
        }
    }

    public static class Refused extends RuntimeException {
        Refused(String message) {
            super(message);
        }
    }

    /** Fails once for each time that its file is made. */
    public static class Flaky extends CustomDataSource {
        private Properties params;

        public void init(int id, Properties params) {
            this.params = params;
        }

        public byte[] poll() throws IOException {
            if (Files.deleteIfExists(Path.of(params.getProperty("file")))) {
                throw new Refused("cannot log in with " + params.getProperty("password"));
            }
            return null;
        }
    }

    /** Logs each call. It fails at the row "fail", the first time. */
    public static class Diary extends CustomWriter {
        public Diary(String job, String table, JobConf conf, long size, long interval, boolean auto) throws IOException {
            super(job, table, conf, size, interval, auto);
            log("open " + table + " " + conf.get("columns") + " " + size + " " + interval + " " + auto);
        }

        public void write(Writable row) throws IOException {
            if (row.toString().equals("fail") && Path.of(jobConf().get("file") + ".failed").toFile().createNewFile()) {
                throw new IOException("the disk is full");
            }
            log("write " + row.toString().replace('\001', '|').replace("\n", "<LF>"));
        }

        public void flush() throws IOException {
            log("flush " + cachedRecordSize().get());
        }

        public void close(boolean abort) throws IOException {
            log(abort ? "abort" : "end");
        }

        private void log(String line) throws IOException {
            Files.writeString(Path.of(jobConf().get("file")), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }

    public static class NoProperties extends ArrayDecoder<byte[]> {
        public NoProperties() {
            super(null);
        }

        public byte[][] arrayFromBytes(byte[] message) {
            return null;
        }
    }

    public static class NoEvaluate extends org.apache.hadoop.hive.ql.exec.UDF {}

    public static class NoEval extends ScalarFunction {}

    public static class Shapes extends ScalarFunction {
        public int eval(int number) {
            return number + 1;
        }

        public LocalDateTime eval(LocalDateTime time) {
            return time.plusDays(1);
        }

        public String[] eval(String first, String... others) {
            return new String[] {first, String.join("+", others)};
        }

        public @DataTypeHint("DECIMAL(6, 2)") BigDecimal eval(@DataTypeHint("DECIMAL(4, 2)") BigDecimal price, long count) {
            return price.multiply(BigDecimal.valueOf(count));
        }

        public Instant eval(boolean now) {
            return Instant.EPOCH;
        }
    }

    public static class ClassOf extends ScalarFunction {
        public String eval(@DataTypeHint(inputGroup = InputGroup.ANY) Object value) {
            return value == null ? "none" : value.getClass().getSimpleName();
        }
    }

    /** It has a view and no merge. */
    public static class Joined extends AggregateFunction<String, Joined.Parts> {
        public static class Parts {
            public ListView<String> parts = new ListView<>();
        }

        public Parts createAccumulator() {
            return new Parts();
        }

        public void accumulate(Parts state, String part) throws Exception {
            state.parts.add(part);
        }

        public String getValue(Parts state) {
            return String.join("+", new java.util.TreeSet<>(state.parts.getList()));
        }
    }

    /** Yields a text's letters, and fails at a digit. */
    public static class Letters extends org.apache.flink.table.functions.TableFunction<String> {
        public void eval(String text) {
            for (char letter : text.toCharArray()) {
                if (Character.isDigit(letter)) {
                    throw new IllegalArgumentException(letter + " is no letter");
                }
                collect(String.valueOf(letter));
            }
        }
    }

    /** Yields the sum of its numbers, when it is closed. */
    public static class Total extends GenericUDTF {
        private int sum;

        public StructObjectInspector initialize(ObjectInspector[] arguments) {
            return ObjectInspectorFactory.getStandardStructObjectInspector(
                    java.util.List.of("total"), java.util.List.of(PrimitiveObjectInspectorFactory.javaIntObjectInspector));
        }

        public void process(Object[] arguments) {
            sum += Integer.parseInt(arguments[0].toString());
        }

        public void close() throws HiveException {
            forward(new Object[] {sum});
        }
    }

    /** Fails as it is closed. */
    public static class Unclosable extends ScalarFunction {
        public String eval(String text) {
            return text;
        }

        @Override
        public void close() {
            throw new IllegalStateException("cannot close");
        }
    }
}
