package dev.millrace.connector.files.filesystem;

import dev.millrace.connector.flink.PullReader;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.time.ManualClock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A scan's files as a feed. A monitored table has one lane, whose reader alone adds to the stored list. */
record FileFeed(FileFinder finder, ScanLayout layout, JobClock clock, String scanDirectory) implements Feed {
    private static final Duration REST = Duration.ofMillis(20);

    @Override
    public Survey survey() {
        return new Survey() {
            private final Watch watch = new Watch(false);

            @Override
            public Map<Integer, Long> startPositions() {
                return watch.list.startPositions();
            }

            @Override
            public Map<Integer, Long> endPositions() {
                watch.look();
                return watch.list.endPositions();
            }

            @Override
            public Optional<Map<Integer, Long>> finalPositions() {
                return finder.monitorInterval() == null ? Optional.of(endPositions()) : Optional.empty();
            }
        };
    }

    @Override
    public Reader read() {
        Watch watch = new Watch(true);
        return new PullReader(
                (lane, position, bookmark) ->
                        new Lane(finder.directory(), layout, lane, position, file -> watch.file(lane, file)),
                REST);
    }

    /** The list, and the files that have appeared since it was read. */
    private final class Watch {
        private final boolean stores;
        private FileList list = FileList.read(scanDirectory);
        private OptionalLong lookedAtNanos = OptionalLong.empty();

        Watch(boolean stores) {
            this.stores = stores;
        }

        Optional<SourceFile> file(int lane, int file) {
            if (list.file(lane, file).isEmpty()) {
                look();
            }
            return list.file(lane, file);
        }

        /** A test's script must see a file at once, so the interval does not count under its clock. */
        void look() {
            Duration interval = finder.monitorInterval();
            if (interval == null
                    || (lookedAtNanos.isPresent()
                            && !(clock instanceof ManualClock)
                            && Duration.ofNanos(System.nanoTime() - lookedAtNanos.getAsLong())
                                            .compareTo(interval)
                                    < 0)) {
                return;
            }
            lookedAtNanos = OptionalLong.of(System.nanoTime());
            FileList longer = list.plus(finder.find());
            if (stores && longer.files().size() > list.files().size()) {
                longer.write(scanDirectory);
            }
            list = longer;
        }
    }
}
