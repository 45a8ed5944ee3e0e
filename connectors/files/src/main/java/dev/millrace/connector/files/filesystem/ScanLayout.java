package dev.millrace.connector.files.filesystem;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.files.TableDirectory;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Text;
import dev.millrace.rowdata.FlinkTypes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where each column of a scan comes from. What is the same for a whole file travels at the end of its messages' details:
 * the wanted partition keys, the wanted facts, and last the file's name for the record of a problem.
 *
 * @param stored the wanted columns among those in the files
 * @param keys the wanted ones among the partition keys
 * @param order the scan's columns and metadata, among {@code stored}, {@code keys} and {@code facts} side by side
 */
record ScanLayout(
        Contents contents, List<Integer> stored, List<Integer> keys, List<FileFact> facts, List<Integer> order)
        implements Serializable {
    static ScanLayout of(FilesystemTable table, List<Integer> columns, List<String> metadata) {
        List<Integer> partitionKeys = table.declared().partitionKeys();
        List<Integer> stored = table.stored().stream().filter(columns::contains).toList();
        List<Integer> keys = partitionKeys.stream().filter(columns::contains).toList();
        List<Integer> both = Stream.concat(stored.stream(), keys.stream()).toList();
        return new ScanLayout(
                table.contents(),
                stored.stream().map(table.stored()::indexOf).toList(),
                keys.stream().map(partitionKeys::indexOf).toList(),
                metadata.stream().map(FileFact::withKey).toList(),
                Stream.concat(
                                columns.stream().map(both::indexOf),
                                IntStream.range(both.size(), both.size() + metadata.size())
                                        .boxed())
                        .toList());
    }

    Batch details(Batch decoded, SourceFile file, TableDirectory directory) {
        List<@Nullable Object> values = directory.values(file.directory());
        List<Vector> constants = new ArrayList<>();
        for (int key : keys) {
            Storage storage = directory.partitioning().columns().get(key).type().storage();
            constants.add(Vector.repeat(storage, values.get(key), decoded.size()));
        }
        for (FileFact fact : facts) {
            constants.add(Vector.repeat(FlinkTypes.heldAs(fact.type()).storage(), fact.of(file), decoded.size()));
        }
        constants.add(Vector.repeat(Storage.BYTES, Text.of(directory.store().show(file.path())), decoded.size()));
        return decoded.beside(constants);
    }

    Decoder.Factory decoder() {
        Decoder.Factory format = contents.decoder(stored);
        return () -> new FileDecoder(format.create());
    }

    private final class FileDecoder implements Decoder {
        private final Decoder format;

        FileDecoder(Decoder format) {
            this.format = format;
        }

        @Override
        public Batch decode(Messages messages, Findings findings) {
            Batch rows = format.decode(messages, findings);
            List<Vector> details = requireNonNull(messages.details()).columns();
            List<Vector> columns = new ArrayList<>(rows.columns().subList(0, stored.size()));
            for (Vector constant :
                    details.subList(details.size() - 1 - keys.size() - facts.size(), details.size() - 1)) {
                columns.add(
                        constant.size() == rows.size() ? constant : constant.gather(new int[rows.size()], rows.size()));
            }
            List<Vector> kinds =
                    rows.columns().subList(stored.size(), rows.columns().size());
            return new Batch(columns, rows.size()).select(order).beside(kinds);
        }

        @Override
        public String show(Messages messages, int message) {
            return format.show(messages, message);
        }

        @Override
        public String place(Messages messages, int message) {
            Batch details = requireNonNull(messages.details());
            return details.column(details.columns().size() - 1).boxed(message)
                    + (contents instanceof TextContents ? ", line " : ", row ")
                    + FileList.numberAt(messages.positions()[message]);
        }
    }
}
