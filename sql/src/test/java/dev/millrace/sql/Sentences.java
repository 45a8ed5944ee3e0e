package dev.millrace.sql;

import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.atn.ATNState;
import org.antlr.v4.runtime.atn.RuleStopState;
import org.antlr.v4.runtime.atn.RuleTransition;
import org.antlr.v4.runtime.atn.Transition;

/** Random statements from a walk through the grammar's own network, so that a new rule is covered as soon as it is written. */
final class Sentences {
    private static final ATN GRAMMAR = SlipstreamParser._ATN;
    private static final int NEVER = 1_000_000;

    /** For each state, the fewest steps that end its rule. */
    private static final int[] STEPS_LEFT = stepsLeft();

    private final Random random;
    private final List<String> words = new ArrayList<>();
    private int freeChoices;

    Sentences(Random random) {
        this.random = random;
    }

    /** The tokens of a statement that holds no unquoted text. Every second one is a query. */
    List<String> next() {
        words.clear();
        freeChoices = random.nextInt(300);
        walk(GRAMMAR.ruleToStartState[
                random.nextBoolean() ? SlipstreamParser.RULE_query : SlipstreamParser.RULE_statement]);
        return words.get(0).matches("SET|ADD|REMOVE|DELETE") && !words.contains("FROM") ? next() : List.copyOf(words);
    }

    private void walk(ATNState start) {
        for (ATNState state = start; !(state instanceof RuleStopState); ) {
            Transition step = choose(state);
            if (step instanceof RuleTransition call) {
                walk(call.target);
                state = call.followState;
                continue;
            } else if (!step.isEpsilon()) {
                words.add(word(
                        step.label() == null
                                ? SlipstreamLexer.PLUS
                                : any(step.label().toList())));
            }
            state = step.target;
        }
    }

    private Transition choose(ATNState state) {
        List<Transition> open = Arrays.stream(state.getTransitions())
                .filter(step -> cost(step, STEPS_LEFT) < NEVER)
                .toList();
        if (open.size() > 1 && freeChoices-- > 0 && random.nextInt(3) > 0) {
            return any(open);
        }
        return open.stream()
                .filter(step -> cost(step, STEPS_LEFT) == STEPS_LEFT[state.stateNumber])
                .findFirst()
                .orElseThrow();
    }

    private String word(int type) {
        return switch (type) {
            case SlipstreamLexer.IDENTIFIER -> any(List.of("a", "b_1", "温度", "int", "string", "orc"));
            case SlipstreamLexer.QUOTED_IDENTIFIER -> any(List.of("`a b`", "`，；`", "`--`"));
            case SlipstreamLexer.STRING ->
                any(List.of("'5'", "\"a\"", "'；，（）'", "'\u00A0\u200B'", "';--\\t'", "'😀'", "''"));
            case SlipstreamLexer.INTEGER -> any(List.of("1", "10"));
            case SlipstreamLexer.NUMBER -> any(List.of("1.5", "2.0"));
            case SlipstreamLexer.TIME_UNIT -> any(List.of("SECOND", "DAYS"));
            case SlipstreamLexer.NOT_EQUAL -> "<>";
            case SlipstreamLexer.KEY, SlipstreamLexer.VALUE_WORD, Token.EOF -> "x";
            default -> SlipstreamLexer.VOCABULARY.getLiteralName(type).replace("'", "");
        };
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static int[] stepsLeft() {
        int[] steps = new int[GRAMMAR.states.size()];
        Arrays.setAll(steps, state -> GRAMMAR.states.get(state) instanceof RuleStopState ? 0 : NEVER);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (ATNState state : GRAMMAR.states) {
                for (Transition step : state.getTransitions()) {
                    if (cost(step, steps) < steps[state.stateNumber]) {
                        steps[state.stateNumber] = cost(step, steps);
                        changed = true;
                    }
                }
            }
        }
        return steps;
    }

    private static int cost(Transition step, int[] steps) {
        if (!(step instanceof RuleTransition call)) {
            return 1 + steps[step.target.stateNumber];
        }
        // The rules for what is not supported yet only lead to an error.
        return SlipstreamParser.ruleNames[call.ruleIndex].startsWith("later")
                ? NEVER
                : 1 + steps[call.target.stateNumber] + steps[call.followState.stateNumber];
    }
}
