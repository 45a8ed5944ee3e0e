package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.operator.window.WindowSpec;
import dev.millrace.planner.logical.DurationText;
import dev.millrace.planner.logical.TableSide;
import dev.millrace.sql.tree.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a relation's rows arrive, which decides what may be done with them. It keeps the invariants of {@link Plan}. */
sealed interface Flow {
    String EXAMPLE_WINDOW = " STREAMWINDOW (LENGTH '10' SECOND SLIDE '5' SECOND)";

    /** The name and the place by which errors refer to the relation. */
    Name origin();

    Flow from(Name origin);

    /** Rows of tables, and how a hint asks for them to be joined to a stream. */
    record Finite(Name origin, TableSide.@Nullable Method hinted) implements Flow {
        Finite(Name origin) {
            this(origin, null);
        }

        @Override
        public Flow from(Name origin) {
            return new Finite(origin, hinted);
        }
    }

    /** A stream with no window. In micro-batch mode its batches serve as windows wherever one is needed. */
    record Plain(Name origin, OptionalLong batchMillis) implements Flow {
        @Override
        public Flow from(Name origin) {
            return new Plain(origin, batchMillis);
        }
    }

    /**
     * A finite table for each window.
     *
     * @param window one of the windows that feed it; all have the same slide and start time
     * @param lengths the lengths of them all
     * @param unbounded whether these are the rows of an INFINITE window, which no aggregate has taken yet
     */
    record Windowed(Name origin, WindowSpec window, Set<Long> lengths, boolean unbounded) implements Flow {
        @Override
        public Flow from(Name origin) {
            return new Windowed(origin, window, lengths, unbounded);
        }

        private Windowed alongside(Windowed other, String verb) {
            String these = origin.text();
            String those = other.origin.text();
            if (window.slideMillis() != other.window.slideMillis()) {
                throw new MillraceException(
                        origin.span(),
                        "cannot " + verb + " window streams with different slides",
                        these + " slides by " + DurationText.of(window.slideMillis()) + " and " + those + " by "
                                + DurationText.of(other.window.slideMillis())
                                + ". Give both the same SLIDE; LENGTH may differ.");
            }
            if (!Objects.equals(window.startTime(), other.window.startTime())) {
                throw new MillraceException(
                        origin.span(),
                        "cannot " + verb + " window streams with different start times",
                        "Give " + these + " and " + those + " the same START TIME AT.");
            }
            Set<Long> all = new HashSet<>(lengths);
            all.addAll(other.lengths);
            return new Windowed(origin, window, all, unbounded);
        }
    }

    /** A finite table for each session. {@code batchMillis} is that of the plain stream which its results make. */
    record Sessions(Name origin, OptionalLong batchMillis) implements Flow {
        @Override
        public Flow from(Name origin) {
            return new Sessions(origin, batchMillis);
        }
    }

    default void requireStream(String construct, Span span) {
        if (this instanceof Finite) {
            throw new MillraceException(
                    span, construct + " needs a stream, and " + origin().text() + " is not one", null);
        }
    }

    /** Refuses a plain stream, for an operation that must see all its rows. */
    default void requireEnd(String verb, Span span) {
        if (this instanceof Plain) {
            throw new MillraceException(
                    span,
                    "cannot " + verb + " a stream that has no window",
                    "Add STREAMWINDOW after " + origin().text() + ", such as" + EXAMPLE_WINDOW + ".");
        }
    }

    /** Refuses the rows of an INFINITE window, for an operation that would have to keep them. */
    default void requireBounded(String participle) {
        if (this instanceof Windowed windowed && windowed.unbounded()) {
            throw new MillraceException(
                    origin().span(),
                    "the rows of an INFINITE window cannot be " + participle
                            + ", since they would have to be kept for ever",
                    "Aggregate " + origin().text()
                            + " first, with GROUP BY or DISTINCT, or give its window a finite LENGTH.");
        }
    }

    default Flow aggregated(Span span) {
        requireEnd("aggregate", span);
        return this instanceof Windowed windowed
                ? new Windowed(origin(), windowed.window(), windowed.lengths(), false)
                : this;
    }

    /** The flow of a join, or of a query and its subquery. */
    default Flow joinedWith(Flow other) {
        if (this instanceof Finite these && other instanceof Finite those) {
            return these.hinted() == null ? new Finite(origin(), those.hinted()) : this;
        }
        boolean twoStreams = !(this instanceof Finite || other instanceof Finite);
        for (Flow side : List.of(this, other)) {
            if (twoStreams && side instanceof Sessions) {
                throw new MillraceException(
                        side.origin().span(),
                        "cannot join the sessions of " + side.origin().text() + " to a stream",
                        "Put a STREAMWINDOW on their results first. To compare a row with others of its session, use OVER.");
            }
            if (twoStreams) {
                side.requireEnd("join", side.origin().span());
            }
            if (side instanceof Windowed windowed && windowed.lengths().contains(WindowSpec.INFINITE)) {
                throw new MillraceException(
                        side.origin().span(),
                        "a join or subquery cannot take an INFINITE window",
                        "Join on finite windows first, and put the INFINITE window on the result.");
            }
        }
        if (this instanceof Windowed these && other instanceof Windowed those) {
            return these.alongside(those, "join");
        }
        return this instanceof Finite ? other : this;
    }

    default Flow unitedWith(Flow other) {
        if (getClass() != other.getClass()) {
            throw new MillraceException(
                    other.origin().span(),
                    "UNION cannot combine " + kind() + " with " + other.kind(),
                    "Its inputs must be all tables, all streams with no window, or all window streams.");
        }
        if (!(this instanceof Windowed these && other instanceof Windowed those)) {
            return this;
        }
        if (these.unbounded() != those.unbounded()) {
            (these.unbounded() ? these : those).requireBounded("combined with those of another kind of window");
        }
        return these.alongside(those, "combine");
    }

    private String kind() {
        if (this instanceof Finite) {
            return "a table";
        }
        return this instanceof Plain ? "a stream that has no window" : "a window stream";
    }
}
