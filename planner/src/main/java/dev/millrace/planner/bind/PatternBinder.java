package dev.millrace.planner.bind;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.expression.Expr;
import dev.millrace.operator.pattern.PatternMatch;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Conditions;
import dev.millrace.planner.logical.Derivation;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.PatternEvent;
import dev.millrace.sql.tree.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Binds FROM PATTERN. A <em>field</em> is a column of an event; they are numbered through all the events. */
final class PatternBinder {
    private static final String CONSTRUCT = "FROM PATTERN";

    private final Environment environment;
    private final Relation.Pattern pattern;
    private final List<Integer> eventOfField = new ArrayList<>();
    private final List<Integer> visibleFields = new ArrayList<>();
    private final List<PatternInput.Source> sources = new ArrayList<>();
    private final List<List<Expr>> conjuncts = new ArrayList<>();

    /** The events that happen, by the numbers of their fields, and by their places in a match. */
    private Scope earlier = Scope.empty();

    private Scope results = Scope.empty();

    PatternBinder(Environment environment, Relation.Pattern pattern) {
        this.environment = environment;
        this.pattern = pattern;
    }

    FromBinder.From bind() {
        requireEnding();
        pattern.events().forEach(this::add);
        PatternInput input = new PatternInput(sources, PatternKeys.find(conjuncts, eventOfField), eventOfField);
        List<PatternMatch.Event> events = new ArrayList<>();
        for (int position = 0; position < conjuncts.size(); position++) {
            events.add(event(position, input));
        }
        List<PatternMatch.Field> fields = IntStream.range(0, eventOfField.size())
                .mapToObj(field -> new PatternMatch.Field(eventOfField.get(field), input.columnOf(field)))
                .toList();
        Plan rows = input.plan(events.stream().anyMatch(event -> event.link().concernsNextRow()));
        PatternMatch match = new PatternMatch(
                rows.types(),
                input.keyColumns(),
                events,
                fields,
                List.copyOf(visibleFields),
                pattern.withinMillis().orElse(PatternMatch.FOR_EVER));
        Flow flow = new Flow.Plain(new Name("the PATTERN", pattern.span()), environment.batchMillis());
        return new FromBinder.From(new Rows(new Plan.Match(rows, match), flow), results.withFlow(flow));
    }

    private void requireEnding() {
        for (int position = pattern.events().size() - 1;
                link(pattern.events().get(position)).forbids();
                position--) {
            PatternEvent event = pattern.events().get(position);
            if (link(event) == PatternMatch.Link.NOT_FOLLOWED_BY
                    && pattern.withinMillis().isEmpty()) {
                throw new MillraceException(
                        event.span(),
                        "a pattern that ends with NOTFOLLOWEDBY needs WITHIN, or it would wait for ever",
                        "Say how long to wait, as in FROM PATTERN (...) WITHIN ('10' MINUTE).");
            }
        }
    }

    private void add(PatternEvent event) {
        boolean forbidden = link(event).forbids();
        if (forbidden && (event.times() > 1 || event.oneOrMore())) {
            throw new MillraceException(
                    event.span(), "an event that must not happen cannot repeat", "Leave out its TIMES or +.");
        }
        NamedRows stream = new DefinitionBinder(environment).bind(event.stream());
        Rows rows = new Rows(
                stream.rows().plan(),
                stream.rows()
                        .flow()
                        .from(new Name(event.stream().name(), event.stream().span())));
        Rows timed = RowTimes.append(
                rows, null, environment, CONSTRUCT, event.stream().span());
        sources.add(new PatternInput.Source(Derivation.of(timed.plan(), Columns::isRepeatable), eventOfField.size()));
        Scope columns = Scope.of(null, event.alias().text(), stream.with(new Rows(rows.plan(), timed.flow())));
        Scope own = columns.shifted(eventOfField.size());
        Scope known = earlier.plus(own);
        conjuncts.add(
                event.condition() == null
                        ? List.of()
                        : Conditions.conjuncts(
                                ExpressionBinder.simple(environment.functions(), known, own.orElse(known), "a pattern")
                                        .condition(event.condition())));
        if (!forbidden) {
            earlier = known;
            results = results.plus(columns.shifted(visibleFields.size()));
            IntStream.range(0, rows.width()).forEach(column -> visibleFields.add(eventOfField.size() + column));
        }
        eventOfField.addAll(Collections.nCopies(rows.width(), conjuncts.size() - 1));
    }

    /** What reads the event's row alone is computed once, before the shuffle. The rest is tried for each match. */
    private PatternMatch.Event event(int position, PatternInput input) {
        PatternEvent event = pattern.events().get(position);
        Map<Boolean, List<Expr>> byReadsRowAlone = conjuncts.get(position).stream()
                .collect(Collectors.partitioningBy(conjunct ->
                        Columns.readBy(conjunct).stream().allMatch(field -> eventOfField.get(field) == position)));
        List<Expr> alone = new ArrayList<>(requireNonNull(byReadsRowAlone.get(true)));
        List<Expr> rest = new ArrayList<>(requireNonNull(byReadsRowAlone.get(false)));
        for (PatternKeys.Tie tie : input.ties(position)) {
            rest.remove(tie.equality());
            alone.addAll(tie.remainder());
        }
        return new PatternMatch.Event(
                event.alias().text(),
                link(event),
                event.times(),
                event.oneOrMore(),
                input.fitsColumn(position, alone),
                Conditions.allOf(rest));
    }

    private static PatternMatch.Link link(PatternEvent event) {
        return switch (event.connective()) {
            case FIRST, FOLLOWED_BY -> PatternMatch.Link.FOLLOWED_BY;
            case NEXT -> PatternMatch.Link.NEXT;
            case NOT_NEXT -> PatternMatch.Link.NOT_NEXT;
            case NOT_FOLLOWED_BY -> PatternMatch.Link.NOT_FOLLOWED_BY;
        };
    }
}
