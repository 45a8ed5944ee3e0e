package dev.millrace.flinksql.plan;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.operator.analytic.WindowAnalytics;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Stage;
import dev.millrace.operator.frame.OperandLayout;
import dev.millrace.operator.frame.Ranking;
import dev.millrace.operator.sort.SortKey;
import dev.millrace.operator.sort.Top;
import dev.millrace.operator.window.WindowGrid;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowRank;
import org.apache.flink.table.runtime.operators.rank.ConstantRankRange;
import org.apache.flink.table.runtime.operators.rank.RankType;
import org.apache.flink.table.types.logical.LogicalType;

/** Puts the top-N of each window on our operator for analytic functions. */
record WindowRanks(Lowering lowering, StreamPhysicalWindowRank rank, ConstantRankRange range, WindowedRows rows)
        implements Windows.Operation {
    /** Nothing if it cannot run there. */
    static Optional<Windows.Operation> of(Lowering lowering, Windows windows, StreamPhysicalWindowRank rank) {
        List<LogicalType> types = Rels.types(rank.getInput());
        return rank.rankType() == RankType.ROW_NUMBER
                        && rank.rankRange() instanceof ConstantRankRange range
                        && range.getRankEnd() > 0
                        && rank.windowing().isRowtime()
                        && rank.orderKey().getKeys().stream().map(types::get).allMatch(Rels::isOrderedAsHeld)
                ? WindowedRows.of(rank.getInput(), rank.windowing(), windows)
                        .map(rows -> new WindowRanks(lowering, rank, range, rows))
                : Optional.empty();
    }

    @Override
    public Optional<WindowGrid> windowsOfResults() {
        return Optional.of(rows.cut().windows());
    }

    @Override
    public void lower(Flow next) {
        int width = rows.width();
        List<Integer> places = rows.places();
        // A window's own columns are the same in all its rows, so they neither divide nor order them.
        WindowAnalytics operation = new WindowAnalytics(
                rows.cut().grid(),
                new OperandLayout(
                        rows.held(), width, IntStream.range(0, width).boxed().toList()),
                rank.partitionKey().asList().stream()
                        .map(places::get)
                        .filter(place -> place >= 0)
                        .toList(),
                rank.orderKey().getFieldCollations().stream()
                        .filter(field -> places.get(field.getFieldIndex()) >= 0)
                        .map(field -> new SortKey(
                                places.get(field.getFieldIndex()),
                                field.getDirection().isDescending(),
                                field.nullDirection == RelFieldCollation.NullDirection.FIRST))
                        .toList(),
                List.of(new Ranking(Ranking.Kind.ROW_NUMBER, 0)),
                new Top(Top.Counting.ROW_NUMBER, range.getRankEnd()));
        Expr number = new Expr.Input(width, DataType.BIGINT);
        List<Expr> stored = Expressions.columns(rows.held());
        List<Expr> outputs = new ArrayList<>();
        places.forEach(place -> outputs.add(place >= 0 ? stored.get(place) : rows.bound(place)));
        if (rank.outputRankNumber()) {
            outputs.add(number);
        }
        Flow results = Flow.Project.of(outputs, width + 1, operation.grid().ofResults(), next);
        results = where(number, "<=", range.getRankEnd(), where(number, ">=", range.getRankStart(), results));
        Stage stage = lowering.stages.add(new Stage(lowering.stages.nextId(), operation, results));
        lowering.stages.describeOurs(operation.describe());
        rows.feed(lowering, new Flow.Preselect(operation.grid(), operation.partitioning(), stage.entry(0)));
    }

    private static Flow where(Expr number, String comparison, long limit, Flow next) {
        Expr test =
                new Expr.Call(comparison, List.of(number, new Expr.Literal(limit, DataType.BIGINT)), DataType.BOOLEAN);
        return Flow.Filter.of(test, 0, WindowGrid.FINITE, next);
    }
}
