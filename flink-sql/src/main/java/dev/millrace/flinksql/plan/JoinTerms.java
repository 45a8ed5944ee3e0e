package dev.millrace.flinksql.plan;

import dev.millrace.core.type.DataType;
import dev.millrace.operator.join.JoinKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.plan.nodes.exec.spec.JoinSpec;
import org.apache.flink.table.planner.plan.nodes.physical.common.CommonPhysicalJoin;
import org.jspecify.annotations.Nullable;

/** What a join of two inputs asks of a pair: equal keys, and perhaps a condition over both rows. */
record JoinTerms(
        JoinKind kind,
        List<Integer> leftKeys,
        List<Integer> rightKeys,
        List<Boolean> nullSafe,
        @Nullable RexNode condition) {
    /** Nothing if our operators cannot test them. */
    static Optional<JoinTerms> of(CommonPhysicalJoin join) {
        JoinSpec spec = join.joinSpec();
        boolean[] filtersNulls = spec.getFilterNulls();
        JoinTerms terms = new JoinTerms(
                Rels.kind(join.getJoinType()),
                Rels.list(spec.getLeftKeys()),
                Rels.list(spec.getRightKeys()),
                IntStream.range(0, filtersNulls.length)
                        .mapToObj(key -> !filtersNulls[key])
                        .toList(),
                spec.getNonEquiCondition().orElse(null));
        boolean comparable =
                keyTypes(join.getLeft(), terms.leftKeys()).equals(keyTypes(join.getRight(), terms.rightKeys()));
        return comparable && (terms.condition() == null || Expressions.isSelfContained(terms.condition()))
                ? Optional.of(terms)
                : Optional.empty();
    }

    List<Integer> keys(int side) {
        return side == 0 ? leftKeys : rightKeys;
    }

    private static List<DataType> keyTypes(RelNode input, List<Integer> keys) {
        return keys.stream().map(Rels.held(input)::get).toList();
    }
}
