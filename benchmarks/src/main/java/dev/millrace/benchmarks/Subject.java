package dev.millrace.benchmarks;

import dev.millrace.benchmarks.nexmark.Query;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Something that can be measured. Its {@code toString} is its name on the command line. */
sealed interface Subject permits Workload, Nexmark, Latency, StorePair {
    static List<Subject> all() {
        List<Subject> all = new ArrayList<>(List.of(Workload.values()));
        all.add(Nexmark.ALL);
        Nexmark.ALL.queries().forEach(query -> all.add(new Nexmark(Set.of(query))));
        all.addAll(List.of(Latency.values()));
        all.addAll(List.of(StorePair.values()));
        return all;
    }

    /** What runs when these are named. */
    static List<Subject> chosenBy(List<Subject> named) {
        if (named.isEmpty()) {
            return chosenBy(all().stream()
                    .filter(subject -> subject != Workload.LARGE_JOIN && !(subject instanceof StorePair))
                    .toList());
        }
        Set<Query> queries = named.stream()
                .flatMap(subject -> subject instanceof Nexmark some ? some.queries().stream() : Stream.empty())
                .collect(Collectors.toSet());
        return named.stream()
                .map(subject -> subject instanceof Nexmark ? new Nexmark(queries) : subject)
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
