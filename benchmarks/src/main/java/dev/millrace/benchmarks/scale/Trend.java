package dev.millrace.benchmarks.scale;

import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;

/** Compares the first third of a run's samples with the last, each by its median. */
record Trend(List<Footprint> samples) {
    private static final long LEAST_PILE_BYTES = 256 << 10;

    List<Resource> growing() {
        return Stream.of(Resource.values())
                .filter(resource -> resource.grows(median(resource, 0), median(resource, 2)))
                .toList();
    }

    String table() {
        StringBuilder text = new StringBuilder(
                String.format(Locale.ROOT, "%-38s %12s %12s %12s%n", "", "First third", "Second", "Last"));
        for (Resource resource : Resource.values()) {
            text.append(String.format(
                    Locale.ROOT,
                    "%-38s %12.1f %12.1f %12.1f  %s%n",
                    resource.label,
                    median(resource, 0),
                    median(resource, 1),
                    median(resource, 2),
                    growing().contains(resource) ? "GROWS" : "flat"));
        }
        return text.toString();
    }

    /**
     * The classes that fill more of the heap in each sample of a third than in any sample of the third before. A slow
     * leak shows here long before it stands out from what else comes and goes in the heap.
     */
    List<String> pilingUp() {
        return samples.get(samples.size() - 1).bytesByClass().keySet().stream()
                .filter(type -> gain(type, 1) > 0 && gain(type, 2) > 0)
                .filter(type -> bytes(type, 2).getAverage() - bytes(type, 0).getAverage() >= LEAST_PILE_BYTES)
                .sorted()
                .toList();
    }

    private long gain(String type, int third) {
        return bytes(type, third).getMin() - bytes(type, third - 1).getMax();
    }

    private LongSummaryStatistics bytes(String type, int third) {
        return third(third)
                .mapToLong(sample -> sample.bytesByClass().getOrDefault(type, 0L))
                .summaryStatistics();
    }

    private Stream<Footprint> third(int third) {
        return samples.subList(samples.size() * third / 3, samples.size() * (third + 1) / 3).stream();
    }

    private double median(Resource resource, int third) {
        double[] amounts = third(third)
                .mapToDouble(sample -> sample.amount(resource))
                .sorted()
                .toArray();
        return amounts[amounts.length / 2];
    }
}
