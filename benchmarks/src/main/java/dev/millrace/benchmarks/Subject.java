package dev.millrace.benchmarks;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Something that can be measured. Its {@code toString} is its name on the command line. */
sealed interface Subject permits Workload, Latency, StorePair {
    static List<Subject> all() {
        return Stream.<Subject[]>of(Workload.values(), Latency.values(), StorePair.values())
                .flatMap(Stream::of)
                .toList();
    }

    /** What runs when these are named. */
    static List<Subject> chosenBy(List<Subject> named) {
        if (named.isEmpty()) {
            return all().stream()
                    .filter(subject -> subject != Workload.LARGE_JOIN && !(subject instanceof StorePair))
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
