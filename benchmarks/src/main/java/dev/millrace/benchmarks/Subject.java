package dev.millrace.benchmarks;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Something that can be measured. Its {@code toString} is its name on the command line. */
sealed interface Subject permits Workload, StorePair {
    static List<Subject> all() {
        return Stream.<Subject>concat(Stream.of(Workload.values()), Stream.of(StorePair.values()))
                .toList();
    }

    /** What runs when these are named. */
    static List<Subject> chosenBy(List<Subject> named) {
        if (named.isEmpty()) {
            return Stream.<Subject>of(Workload.values())
                    .filter(workload -> workload != Workload.LARGE_JOIN)
                    .toList();
        }
        return named.stream()
                .flatMap(subject -> subject == Workload.REGULAR_JOIN
                        ? Stream.of(subject, Workload.REGULAR_JOIN_LEFT)
                        : Stream.of(subject))
                .distinct()
                .toList();
    }

    /** For picocli's help. */
    final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return all().stream().map(Subject::toString).iterator();
        }
    }
}
