package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Holds a Flink SQL statement to the {@link StatementLimits}, from its tokens alone. Flink's parser and planner have no
 * limits of their own, and recurse at each bracket and at each link of a chain.
 */
final class FlinkSize {
    private static final String CHAINING_OPERATORS = "and|or|when|+|-|*|/|%";
    private static final String CHAINING_CLAUSES = "union|intersect|except|join";

    /** Flink's optimizer takes more than quadratic time over these. */
    private static final int MAX_CLAUSES = 500;

    /** Its parser takes cubic time over LIKE and BETWEEN that have no brackets of their own. */
    private static final int MAX_BARE_TESTS = 500;

    /** It simplifies a select list as it reads it, in time that is cubic in the ORs there. */
    private static final int MAX_SELECTED_ORS = 1_000;

    /** What has been counted inside one pair of brackets. */
    private static final class Level {
        /** Whether its commas stand between values or rows, and not between columns or arguments. */
        boolean isData;

        boolean inSelectList;
        int commas;
        int clauses;

        /** Of the expression that is being read. */
        int operators;

        int bareTests;
        int selectedOrs;
        int deepestInside;
        int deepest;
    }

    private FlinkSize() {}

    static void requireWithinLimits(Lexemes tokens, FlinkText text) {
        StatementLimits.requireLength(text.span().end() - text.span().start(), text.span());
        Deque<Level> outer = new ArrayDeque<>();
        Level level = new Level();
        for (int index = 0; index < tokens.size(); index++) {
            Lexeme token = tokens.get(index);
            if (token.is("(|[")) {
                outer.push(level);
                level = new Level();
                level.isData = tokens.get(index - 1).is("in");
                level.inSelectList = outer.element().inSelectList;
            } else if (token.is(")|]") && !outer.isEmpty()) {
                int inside = level.deepest;
                level = outer.pop();
                level.deepestInside = Math.max(level.deepestInside, inside);
            } else {
                count(token, tokens.get(index - 1), level);
            }
            level.deepest = Math.max(level.deepest, level.clauses + level.operators + level.deepestInside);
            if (outer.size() > StatementLimits.MAX_DEPTH) {
                throw StatementLimits.tooDeep(span(token, text));
            } else if (level.deepest > StatementLimits.MAX_FLINK_OPERATORS) {
                throw tooMany(
                        StatementLimits.MAX_FLINK_OPERATORS + " operators",
                        "Put the values in an IN list, or in a table that the query joins.",
                        span(token, text));
            } else if (level.clauses > MAX_CLAUSES) {
                throw tooMany(MAX_CLAUSES + " unions and joins", "Split it, or use VALUES.", span(token, text));
            } else if (level.selectedOrs > MAX_SELECTED_ORS) {
                throw tooMany(MAX_SELECTED_ORS + " ORs in a select list", "Use an IN list.", span(token, text));
            } else if (level.bareTests > MAX_BARE_TESTS) {
                throw tooMany(MAX_BARE_TESTS + " of LIKE and BETWEEN", "Put each in parentheses.", span(token, text));
            } else if (token.is(",")) {
                StatementLimits.requireColumns(level.commas + 1, span(token, text));
            }
        }
    }

    private static void count(Lexeme token, Lexeme previous, Level level) {
        if (token.is("select|from")) {
            level.inSelectList = token.is("select");
        } else if (token.is("or") && level.inSelectList) {
            level.selectedOrs++;
        }
        if (token.is(",|select|values|;")) {
            level.isData = token.is(",") ? level.isData : token.is("values");
            level.commas = token.is(",") && !level.isData ? level.commas + 1 : 0;
            level.clauses = token.is(";") ? 0 : level.clauses;
            level.operators = 0;
            level.bareTests = 0;
            level.selectedOrs = 0;
            level.deepestInside = 0;
        } else if (token.is(CHAINING_CLAUSES)) {
            level.clauses++;
        } else if (token.is("like|similar|between")) {
            level.bareTests++;
        } else if (token.is(CHAINING_OPERATORS) || isSecondBar(token, previous)) {
            level.operators++;
        }
    }

    private static boolean isSecondBar(Lexeme token, Lexeme previous) {
        return token.text().equals("|") && previous.text().equals("|");
    }

    private static Span span(Lexeme token, FlinkText text) {
        return text.span(token.start(), token.end());
    }

    private static MillraceException tooMany(String limit, String remedy, Span span) {
        return new MillraceException(span, "the statement chains more than " + limit, remedy);
    }
}
