package dev.millrace.connector.files.orc;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.io.Text;
import org.apache.orc.Writer;
import org.apache.orc.impl.Dictionary;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.StringBaseTreeWriter;
import org.apache.orc.impl.writer.StructTreeWriter;
import org.apache.orc.impl.writer.TreeWriter;

/**
 * Numbers the distinct strings of one column of a stripe, in the order in which they come. ORC's own hash dictionary
 * keeps its buckets and its bytes in chunked arrays and compares a byte at a time, which is nearly half the cost of
 * writing a file. This is one open-addressed table over flat arrays, read a word at a time.
 */
final class StringDictionary implements Dictionary {
    private static final int FIRST_SLOTS = 256;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** So that no choice of strings collides in every file. The file does not depend on it. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private ByteBuilder strings = new ByteBuilder();
    /** String {@code n} reaches from {@code bounds[n]} up to {@code bounds[n + 1]}. */
    private int[] bounds = new int[FIRST_SLOTS];
    /** Zero if free; else a string's hash in the high half, and its number plus one in the low. At most half are taken. */
    private long[] slots = new long[FIRST_SLOTS];

    private int size;

    /** Gives one to each STRING column of a writer that has no rows yet. ORC has no setting for that. */
    static void install(Writer writer) {
        try {
            Object root = field(WriterImpl.class, "treeWriter").get(writer);
            for (TreeWriter column : (TreeWriter[])
                    field(StructTreeWriter.class, "childrenWriters").get(root)) {
                if (column instanceof StringBaseTreeWriter) {
                    field(StringBaseTreeWriter.class, "dictionary").set(column, new StringDictionary());
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this is not the version of ORC that Millrace was built with", e);
        }
    }

    @Override
    public int add(byte[] bytes, int start, int length) {
        int hash = hash(bytes, start, length);
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (long taken = slots[slot]; taken != 0; taken = slots[slot]) {
            int number = (int) taken - 1;
            if ((int) (taken >>> Integer.SIZE) == hash && holds(number, bytes, start, length)) {
                return number;
            }
            slot = (slot + 1) & mask;
        }
        strings.append(bytes, start, start + length);
        bounds[++size] = strings.length();
        slots[slot] = ((long) hash << Integer.SIZE) | size;
        if (2 * size > slots.length) {
            grow();
        }
        return size - 1;
    }

    @Override
    public void visit(Visitor visitor) throws IOException {
        for (int number = 0; number < size; number++) {
            visitor.visit(new Entry(number));
        }
    }

    /** It lets go of its room, which ORC would count against the next stripe. */
    @Override
    public void clear() {
        strings = new ByteBuilder();
        bounds = new int[FIRST_SLOTS];
        slots = new long[FIRST_SLOTS];
        size = 0;
    }

    @Override
    public void getText(Text result, int number) {
        result.set(strings.bytes(), bounds[number], lengthOf(number));
    }

    @Override
    public ByteBuffer getText(int number) {
        return ByteBuffer.wrap(strings.bytes(), bounds[number], lengthOf(number));
    }

    @Override
    public int writeTo(OutputStream out, int number) throws IOException {
        out.write(strings.bytes(), bounds[number], lengthOf(number));
        return lengthOf(number);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long getSizeInBytes() {
        return strings.bytes().length + (long) bounds.length * Integer.BYTES + (long) slots.length * Long.BYTES;
    }

    private int lengthOf(int number) {
        return bounds[number + 1] - bounds[number];
    }

    private int hash(byte[] bytes, int start, int length) {
        long hash = seed + length;
        for (int offset = 0; offset < length; offset += Long.BYTES) {
            hash = (hash ^ (hash >>> Integer.SIZE) ^ word(bytes, start + offset, length - offset)) * GOLDEN_RATIO;
        }
        return (int) (((hash ^ (hash >>> Integer.SIZE)) * GOLDEN_RATIO) >>> Integer.SIZE);
    }

    private boolean holds(int number, byte[] bytes, int start, int length) {
        if (lengthOf(number) != length) {
            return false;
        }
        long difference = 0;
        for (int offset = 0; offset < length; offset += Long.BYTES) {
            difference |= word(strings.bytes(), bounds[number] + offset, length - offset)
                    ^ word(bytes, start + offset, length - offset);
        }
        return difference == 0;
    }

    /** The next eight bytes of a string, or as many as it has left, which is at least one. */
    private static long word(byte[] bytes, int index, int bytesLeft) {
        return Words.getPadded(bytes, index) & (-1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - bytesLeft)));
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        bounds = Arrays.copyOf(bounds, old.length + 2);
        int mask = slots.length - 1;
        for (long taken : old) {
            if (taken != 0) {
                int slot = (int) (taken >>> Integer.SIZE) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = taken;
            }
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private final class Entry implements VisitorContext {
        private final int number;

        Entry(int number) {
            this.number = number;
        }

        @Override
        public int getOriginalPosition() {
            return number;
        }

        @Override
        public void writeBytes(OutputStream out) throws IOException {
            writeTo(out, number);
        }

        @Override
        public Text getText() {
            Text text = new Text();
            StringDictionary.this.getText(text, number);
            return text;
        }

        @Override
        public int getLength() {
            return lengthOf(number);
        }
    }
}
