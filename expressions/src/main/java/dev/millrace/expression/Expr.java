package dev.millrace.expression;

import dev.millrace.core.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed expression over the columns of one input. Equal expressions are {@code equals}. */
public sealed interface Expr extends Serializable {
    DataType type();

    /** A column of the input. */
    record Input(int index, DataType type) implements Expr {}

    /** A constant, in the box that its type's storage names. */
    record Literal(@Nullable Object value, DataType type) implements Expr {}

    /**
     * An operator or function, whose arguments already have the types that it takes. The planner knows four names:
     * {@code and} and {@code or} (two or more arguments), {@code =} and {@code <=>}.
     */
    record Call(String function, List<Expr> arguments, DataType type) implements Expr {
        private static final Set<String> LAZY = Set.of("case", "decode", "and", "or", "coalesce", "in", "between");

        public Call {
            arguments = List.copyOf(arguments);
        }

        /** Whether an argument is computed for every row that the call is, and not only where those before it allow. */
        public boolean alwaysEvaluates(int argument) {
            return argument == 0 || !LAZY.contains(function);
        }
    }

    /**
     * A point of the current window. The planner turns it into a column before the expression is compiled.
     *
     * @param millisBeforeEnd zero for {@code window_end}, and the longest window's length for {@code window_start}
     */
    record WindowBound(Kind kind, long millisBeforeEnd) implements Expr {
        /** How the point is found. */
        public enum Kind {
            /** On the wall clock, {@code millisBeforeEnd} before the end. */
            WALL_CLOCK,
            /** On the wall clock, the start of the period of {@code millisBeforeEnd} in which the window ends. */
            PERIOD_START,
            /** The instant at which the wall clock shows {@code millisBeforeEnd} before the end. */
            INSTANT,
            /** The same as a BIGINT of epoch milliseconds. */
            EPOCH_MILLIS
        }

        public WindowBound(long millisBeforeEnd) {
            this(Kind.WALL_CLOCK, millisBeforeEnd);
        }

        /** What SQL calls it. */
        public String name() {
            return kind == Kind.INSTANT || kind == Kind.EPOCH_MILLIS
                    ? "window_time"
                    : millisBeforeEnd == 0 ? "window_end" : "window_start";
        }

        @Override
        public DataType type() {
            return kind == Kind.EPOCH_MILLIS ? DataType.BIGINT : DataType.TIMESTAMP;
        }
    }

    /** A whole condition that other code evaluates: it is the last column that the function gives. */
    record Foreign(BatchFunction function) implements Expr {
        @Override
        public DataType type() {
            return DataType.BOOLEAN;
        }
    }

    /** The first argument of a call to a class, which says whose. It has no value. {@link RowFunction#call} makes one. */
    record Callee(RowFunction code) implements Expr {
        /** The name of every such call. */
        public static final String CALL = "$call";

        @Override
        public DataType type() {
            return DataType.VOID;
        }
    }

    /** In a step of {@link #inSteps}, the value of the step before it. Outside that step it means nothing. */
    record Previous(DataType type) implements Expr {
        /** The name of the call whose arguments are the steps. */
        public static final String STEPS = "$steps";
    }

    /** The value of the last of some steps, each of which is computed once and is the {@link Previous} of the next. */
    static Expr inSteps(List<Expr> steps) {
        return steps.size() == 1
                ? steps.get(0)
                : new Call(Previous.STEPS, steps, steps.get(steps.size() - 1).type());
    }

    /** Whether computing this may call a user's function, which must happen once for a row and no more. */
    default boolean callsUserCode() {
        return flatten()
                .anyMatch(node -> node instanceof Callee callee
                        && !callee.code().function().isBuiltIn());
    }

    /** This expression with each leaf replaced. */
    default Expr replaceLeaves(UnaryOperator<Expr> replacement) {
        if (this instanceof Call call) {
            List<Expr> arguments = new ArrayList<>();
            for (Expr argument : call.arguments()) {
                arguments.add(argument.replaceLeaves(replacement));
            }
            return new Call(call.function(), arguments, call.type());
        }
        return replacement.apply(this);
    }

    /** This expression and all those inside it, outermost first. */
    default Stream<Expr> flatten() {
        List<Expr> nodes = new ArrayList<>(List.of(this));
        for (int index = 0; index < nodes.size(); index++) {
            if (nodes.get(index) instanceof Call call) {
                nodes.addAll(call.arguments());
            }
        }
        return nodes.stream();
    }
}
