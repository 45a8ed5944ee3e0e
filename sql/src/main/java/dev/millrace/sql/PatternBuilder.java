package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser.EventContext;
import dev.millrace.sql.grammar.SlipstreamParser.EventsContext;
import dev.millrace.sql.grammar.SlipstreamParser.PatternContext;
import dev.millrace.sql.grammar.SlipstreamParser.RepetitionContext;
import dev.millrace.sql.tree.PatternEvent;
import dev.millrace.sql.tree.PatternEvent.Connective;
import dev.millrace.sql.tree.Relation;
import dev.millrace.sql.tree.Windowing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds FROM PATTERN. Parentheses around some of its events change nothing, so the events become one list. */
final class PatternBuilder {
    private static final int MAX_EVENTS = 200;

    private final Source source;
    private final ExpressionBuilder expressions;

    PatternBuilder(Source source, ExpressionBuilder expressions) {
        this.source = source;
        this.expressions = expressions;
    }

    Relation pattern(PatternContext context, @Nullable Windowing window) {
        List<PatternEvent> events = new ArrayList<>();
        collect(context.events(), Connective.FIRST, events);
        if (events.size() > MAX_EVENTS) {
            throw new MillraceException(
                    events.get(MAX_EVENTS).span(),
                    "a pattern may have up to " + MAX_EVENTS + " events",
                    "To repeat one, write [TIMES(n)] after it.");
        }
        Set<String> aliases = new HashSet<>();
        for (PatternEvent event : events) {
            if (!aliases.add(event.alias().text())) {
                throw new MillraceException(
                        event.alias().span(),
                        "the pattern has two events called " + event.alias().text(),
                        "Give each a name of its own.");
            }
        }
        OptionalLong within = context.duration() == null
                ? OptionalLong.empty()
                : OptionalLong.of(new Durations(source, "a pattern", null).aboveZero(context.duration(), "WITHIN"));
        return new Relation.Pattern(List.copyOf(events), within, window, source.span(context));
    }

    private void collect(EventsContext context, Connective first, List<PatternEvent> events) {
        List<EventContext> members = context.event();
        if (members.size() > 1 && (first == Connective.NOT_NEXT || first == Connective.NOT_FOLLOWED_BY)) {
            throw new MillraceException(
                    source.span(context), "NOTNEXT and NOTFOLLOWEDBY take one event, not a group", null);
        }
        for (int index = 0; index < members.size(); index++) {
            EventContext member = members.get(index);
            Connective connective = index == 0 ? first : connective(context.connectives.get(index - 1));
            if (member.events() != null) {
                collect(member.events(), connective, events);
            } else {
                events.add(event(member, connective));
            }
        }
    }

    private static Connective connective(Token token) {
        return switch (token.getType()) {
            case SlipstreamLexer.FOLLOWEDBY -> Connective.FOLLOWED_BY;
            case SlipstreamLexer.NOTNEXT -> Connective.NOT_NEXT;
            case SlipstreamLexer.NOTFOLLOWEDBY -> Connective.NOT_FOLLOWED_BY;
            default -> Connective.NEXT;
        };
    }

    private PatternEvent event(EventContext context, Connective connective) {
        RepetitionContext repetition = context.repetition();
        boolean oneOrMore = repetition != null && repetition.PLUS() != null;
        return new PatternEvent(
                connective,
                source.name(context.name()),
                source.qualifiedName(context.qualifiedName()),
                expressions.optional(context.expression()),
                repetition == null || oneOrMore ? 1 : times(repetition.INTEGER().getSymbol()),
                oneOrMore,
                source.span(context));
    }

    private int times(Token number) {
        int times = source.count(number, "TIMES goes");
        if (times == 0) {
            throw new MillraceException(
                    source.span(number),
                    "TIMES must be above zero",
                    "To say that an event does not come, use NOTNEXT or NOTFOLLOWEDBY.");
        }
        return times;
    }
}
