package dev.millrace.flinksql.plan;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalTableSourceScan;

/**
 * The scans whose snapshots load before a job reads anything else. They are those under a side of a regular join whose
 * other side is a plain stream, or would have its rows emitted as unmatched meanwhile.
 */
final class Dimensions {
    private final Set<RelNode> scans = Rels.identitySet();

    Dimensions(List<RelNode> nodes) {
        for (RelNode node : nodes) {
            for (int side = 0; node instanceof StreamPhysicalJoin join && side < 2; side++) {
                if (isDimension(join, side)) {
                    leaves(join.getInput(side)).filter(Dimensions::hasSnapshot).forEach(scans::add);
                }
            }
        }
    }

    /** Whether a join would pad rows of the very scan that its other side is loading, which then cannot wait. */
    static boolean padsItsOwnScan(RelNode rel) {
        return rel instanceof StreamPhysicalJoin join
                && IntStream.range(0, 2).anyMatch(side -> isDimension(join, side))
                && leaves(join.getLeft())
                        .filter(Dimensions::hasSnapshot)
                        .anyMatch(leaves(join.getRight()).toList()::contains);
    }

    boolean contains(RelNode scan) {
        return scans.contains(scan);
    }

    /** Whether one side's rows must wait for the other side's snapshots. */
    boolean waits(Join join, int side) {
        return isDimension(join, 1 - side) && !leaves(join.getInput(side)).allMatch(scans::contains);
    }

    private static boolean isDimension(Join join, int side) {
        JoinRelType type = join.getJoinType();
        boolean othersGoUnmatched =
                side == 0 ? type == JoinRelType.RIGHT : type == JoinRelType.LEFT || type == JoinRelType.ANTI;
        List<RelNode> own = leaves(join.getInput(side)).toList();
        return own.stream().anyMatch(Dimensions::hasSnapshot)
                && (othersGoUnmatched || !leaves(join.getInput(1 - side)).allMatch(Dimensions::hasSnapshot));
    }

    private static Stream<RelNode> leaves(RelNode rel) {
        return Rels.topDown(List.of(rel)).stream()
                .filter(node -> node.getInputs().isEmpty());
    }

    private static boolean hasSnapshot(RelNode leaf) {
        return leaf instanceof StreamPhysicalTableSourceScan scan
                && Scans.sourceOf(scan).source.loadsFirst();
    }
}
