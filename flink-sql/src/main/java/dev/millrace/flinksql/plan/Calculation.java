package dev.millrace.flinksql.plan;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.jspecify.annotations.Nullable;

/** A filter, and then an expression for each output column. Both are over the input's columns. */
record Calculation(@Nullable RexNode condition, List<RexNode> outputs) {
    static Calculation of(RexProgram program) {
        return new Calculation(
                program.getCondition() == null ? null : program.expandLocalRef(program.getCondition()),
                program.getProjectList().stream().map(program::expandLocalRef).toList());
    }

    Stream<RexNode> expressions() {
        return Stream.concat(Stream.ofNullable(condition), outputs.stream());
    }
}
