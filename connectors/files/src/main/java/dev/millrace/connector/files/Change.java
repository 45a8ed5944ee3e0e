package dev.millrace.connector.files;

import dev.millrace.connector.files.TableDirectory.Listed;
import dev.millrace.connector.files.TableFile.Stage;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes and publishes several files, all or none. No file system does that in one step, so the steps are first put in
 * a hidden record, whose arrival decides the matter. Whoever finds a record carries it out, and a step may be taken
 * twice. Removals come first, so that Hive never finds old and new rows together.
 */
final class Change {
    private static final int VERSION = 1;
    private static final String RECORD_PREFIX = ".millrace-change-";
    private static final String REPLACED = ".replaced/";
    private static final String NOWHERE = "";

    private final TableDirectory directory;
    private final Target.Context author;
    private final Map<String, Step> publications = new LinkedHashMap<>();
    private final List<Step> removals = new ArrayList<>();
    private final Set<List<@Nullable Object>> replaced = new HashSet<>();
    private boolean decided;

    /** Both paths are below the table's directory. */
    private record Step(String from, String to) {
        boolean removesLog() {
            return TableDirectory.logAt(from).isPresent();
        }
    }

    Change(TableDirectory directory, Target.Context author) throws IOException {
        this.directory = directory;
        this.author = author;
        directory.create();
        finishPending(directory);
        directory.deleteAbandoned();
    }

    /** Carries out the changes that others have decided, whether they are still at it or died. True if there were any. */
    static boolean finishPending(TableDirectory directory) throws IOException {
        boolean found = false;
        for (FileStore.Entry entry : directory.store().list(directory.location().path())) {
            if (entry.name().startsWith(RECORD_PREFIX)) {
                found = true;
                carryOut(directory, read(directory, entry.name()));
                directory.store().delete(directory.path(entry.name()));
            }
        }
        return found;
    }

    void publish(String staged, String partition, TableFile file) {
        publications.put(staged, new Step(staged, partition + file.name(Stage.PUBLISHED)));
    }

    /** Whatever the partition holds at the commit is removed, however its directory spells the values. */
    void replace(String partition) {
        replaced.add(directory.values(partition));
    }

    void commit() throws IOException {
        FileStore store = directory.store();
        for (String staged : publications.keySet()) {
            if (!store.exists(directory.path(staged))) {
                throw new NoSuchFileException(directory.show(staged));
            }
        }
        finishPending(directory);
        planRemovals();
        List<Step> steps =
                Stream.concat(removals.stream(), publications.values().stream()).toList();
        if (steps.size() <= 1) {
            carryOut(directory, steps);
            return;
        }
        // What can be refused, such as a directory's name being taken, is tried while there is a way back.
        createDirectories(directory, steps);
        String staged = directory.newFile(author, TableFile.LOADED_TEXT).name(Stage.STAGED);
        String record = RECORD_PREFIX + UUID.randomUUID();
        try (FileStore.Output output = store.create(directory.path(staged))) {
            output.write(serialize(steps));
            output.force();
        }
        decided = true;
        if (!store.rename(directory.path(staged), directory.path(record))) {
            throw new NoSuchFileException(directory.show(staged));
        }
        directory.force(List.of(Partitioning.ROOT));
        carryOut(directory, steps);
        store.delete(directory.path(record));
    }

    /** Deletes the author's staged files, unless a record may still need them. */
    void discard() throws IOException {
        if (!decided) {
            directory.deleteStaged((file, entry) -> file.job().equals(author.job()));
        }
    }

    /** Other programs' files are not Millrace's to delete, so they are moved out of sight. */
    private void planRemovals() throws IOException {
        if (replaced.isEmpty()) {
            return;
        }
        List<String> partitions = directory.partitions().stream()
                .filter(partition -> replaced.contains(directory.values(partition)))
                .toList();
        String aside = REPLACED + Instant.now().toEpochMilli() + "-" + author.job() + "/";
        for (Listed file : directory.everyFile(partitions)) {
            for (String name : TableDirectory.namesOf(file)) {
                removals.add(new Step(name, directory.owns(file) ? NOWHERE : aside + name));
            }
        }
    }

    private static void carryOut(TableDirectory directory, List<Step> steps) throws IOException {
        createDirectories(directory, steps);
        List<Step> onLogs = steps.stream().filter(Step::removesLog).toList();
        take(directory, onLogs);
        directory.deleteCopiesOf(onLogs.stream().map(Step::from).toList());
        take(directory, steps.stream().filter(step -> !step.removesLog()).toList());
        directory.force(parents(steps.stream().flatMap(step -> Stream.of(step.from(), step.to()))));
    }

    private static void take(TableDirectory directory, List<Step> steps) throws IOException {
        for (Step step : steps) {
            if (step.to().equals(NOWHERE)) {
                directory.store().delete(directory.path(step.from()));
            } else {
                directory.store().rename(directory.path(step.from()), directory.path(step.to()));
            }
        }
    }

    private static void createDirectories(TableDirectory directory, List<Step> steps) throws IOException {
        for (String parent : parents(steps.stream().map(Step::to))) {
            directory.store().createDirectories(directory.path(parent));
        }
    }

    private static Set<String> parents(Stream<String> paths) {
        return paths.map(TableDirectory::parent).collect(Collectors.toSet());
    }

    private static byte[] serialize(List<Step> steps) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(VERSION);
        out.writeInt(steps.size());
        for (Step step : steps) {
            out.writeUTF(step.from());
            out.writeUTF(step.to());
        }
        return bytes.toByteArray();
    }

    private static List<Step> read(TableDirectory directory, String record) throws IOException {
        List<Step> steps = new ArrayList<>();
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(directory.store().open(directory.path(record))))) {
            if (in.readInt() != VERSION) {
                throw new MillraceException(
                        directory.show(record) + " was written by a newer Millrace",
                        "Use that version for this table.");
            }
            for (int remaining = in.readInt(); remaining > 0; remaining--) {
                steps.add(new Step(inside(in.readUTF()), inside(in.readUTF())));
            }
        } catch (NoSuchFileException e) {
            // Someone else has finished it.
        }
        return steps;
    }

    private static String inside(String relative) throws IOException {
        if (List.of(relative.split("/")).contains("..")) {
            throw new IOException("a pending change names " + relative + ", which is outside the table");
        }
        return relative;
    }
}
