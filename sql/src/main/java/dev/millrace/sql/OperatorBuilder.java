package dev.millrace.sql;

import dev.millrace.core.error.Span;
import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser.BetweenContext;
import dev.millrace.sql.grammar.SlipstreamParser.BinaryContext;
import dev.millrace.sql.grammar.SlipstreamParser.ComparisonContext;
import dev.millrace.sql.grammar.SlipstreamParser.InContext;
import dev.millrace.sql.grammar.SlipstreamParser.MatchContext;
import dev.millrace.sql.grammar.SlipstreamParser.NegationContext;
import dev.millrace.sql.grammar.SlipstreamParser.PredicateContext;
import dev.millrace.sql.grammar.SlipstreamParser.UnaryContext;
import dev.millrace.sql.grammar.SlipstreamParser.ValueContext;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Operator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Builds the operators of an expression: connectives, predicates and arithmetic. */
record OperatorBuilder(Source source, Depth depth, ExpressionBuilder expressions) {
    /** A run of additions or concatenations is a tree up to this length, and a list from there on. */
    private static final int MAX_NESTED_LINKS = 32;

    Expression operation(Operator operator, List<? extends ParserRuleContext> operands, ParserRuleContext whole) {
        return new Expression.Operation(operator, expressions.operands(operands), source.span(whole));
    }

    /** A value and the predicates that follow it, each of which tests all that is to its left. */
    Expression tested(NegationContext context) {
        List<PredicateContext> predicates = context.predicate();
        return depth.descend(predicates.size(), source.span(context), () -> {
            Expression value = expressions.visit(context.value());
            for (PredicateContext predicate : predicates) {
                Span span = source.span(context.getStart(), predicate.getStop());
                value = predicate(value, predicate, span);
                // IS DISTINCT FROM is itself the negation of <=>.
                if (has(predicate, SlipstreamLexer.NOT) != has(predicate, SlipstreamLexer.DISTINCT)) {
                    value = new Expression.Operation(Operator.NOT, List.of(value), span);
                }
            }
            return value;
        });
    }

    Expression unary(UnaryContext context) {
        Expression operand = expressions.operand(context.value());
        if (context.PLUS() != null) {
            return operand;
        }
        Span span = source.span(context);
        // The least value of an integer type can be written only with its sign.
        if (context.DASH() != null
                && operand instanceof Expression.NumberLiteral number
                && !number.text().startsWith("-")) {
            return new Expression.NumberLiteral("-" + number.text(), span);
        }
        return new Expression.Operation(
                context.DASH() != null ? Operator.NEGATE : Operator.BIT_NOT, List.of(operand), span);
    }

    Expression binary(BinaryContext context) {
        Deque<BinaryContext> links = new ArrayDeque<>();
        for (ValueContext left = context;
                left instanceof BinaryContext link && chains(link, context);
                left = link.value(0)) {
            links.push(link);
        }
        if (links.size() <= MAX_NESTED_LINKS) {
            return operation(infix(context.operator), context.value(), context);
        }
        List<BinaryContext> inOrder = List.copyOf(links);
        List<Expression> operands = new ArrayList<>(List.of(expressions.operand(inOrder.get(MAX_NESTED_LINKS - 1))));
        List<Operator> operators = new ArrayList<>();
        for (BinaryContext link : inOrder.subList(MAX_NESTED_LINKS, inOrder.size())) {
            operators.add(infix(link.operator));
            operands.add(expressions.operand(link.value(1)));
        }
        return operators.get(0) == Operator.CONCATENATE
                ? new Expression.Operation(Operator.CONCATENATE, operands, source.span(context))
                : new Expression.Sum(operands, operators, source.span(context));
    }

    private static boolean chains(BinaryContext link, BinaryContext last) {
        return (adds(link) && adds(last)) || (link.DOUBLE_BAR() != null && last.DOUBLE_BAR() != null);
    }

    private static boolean adds(BinaryContext link) {
        return link.PLUS() != null || link.DASH() != null;
    }

    private static boolean has(ParserRuleContext context, int tokenType) {
        return context.getToken(tokenType, 0) != null;
    }

    private Expression predicate(Expression value, PredicateContext context, Span span) {
        List<Expression> operands = new ArrayList<>(List.of(value));
        operands.addAll(expressions.operands(context.getRuleContexts(ValueContext.class)));
        Operator operator;
        if (context instanceof ComparisonContext comparison) {
            operator = infix(comparison.operator);
        } else if (context instanceof MatchContext match) {
            operator = infix(match.operator);
        } else if (context instanceof BetweenContext) {
            operator = Operator.BETWEEN;
        } else if (context instanceof InContext in) {
            if (in.query() != null) {
                return new Expression.InQuery(value, expressions.query(in.query()), span);
            }
            operands.addAll(expressions.operands(in.expressions().expression()));
            operator = Operator.IN;
        } else if (has(context, SlipstreamLexer.NULL)) {
            operator = Operator.IS_NULL;
        } else {
            if (operands.size() == 1) {
                operands.add(new Expression.BooleanLiteral(
                        has(context, SlipstreamLexer.TRUE), source.span(context.getStop())));
            }
            operator = Operator.NULL_SAFE_EQUAL;
        }
        return new Expression.Operation(operator, operands, span);
    }

    private static Operator infix(Token token) {
        return switch (token.getType()) {
            case SlipstreamLexer.EQUAL, SlipstreamLexer.DOUBLE_EQUAL -> Operator.EQUAL;
            case SlipstreamLexer.NULL_SAFE_EQUAL -> Operator.NULL_SAFE_EQUAL;
            case SlipstreamLexer.NOT_EQUAL -> Operator.NOT_EQUAL;
            case SlipstreamLexer.LESS -> Operator.LESS;
            case SlipstreamLexer.LESS_OR_EQUAL -> Operator.LESS_OR_EQUAL;
            case SlipstreamLexer.GREATER -> Operator.GREATER;
            case SlipstreamLexer.GREATER_OR_EQUAL -> Operator.GREATER_OR_EQUAL;
            case SlipstreamLexer.LIKE -> Operator.LIKE;
            case SlipstreamLexer.RLIKE, SlipstreamLexer.REGEXP -> Operator.RLIKE;
            case SlipstreamLexer.PLUS -> Operator.ADD;
            case SlipstreamLexer.DASH -> Operator.SUBTRACT;
            case SlipstreamLexer.STAR -> Operator.MULTIPLY;
            case SlipstreamLexer.SLASH -> Operator.DIVIDE;
            case SlipstreamLexer.DIV -> Operator.INTEGER_DIVIDE;
            case SlipstreamLexer.PERCENT -> Operator.REMAINDER;
            case SlipstreamLexer.DOUBLE_BAR -> Operator.CONCATENATE;
            case SlipstreamLexer.AMPERSAND -> Operator.BIT_AND;
            case SlipstreamLexer.BAR -> Operator.BIT_OR;
            case SlipstreamLexer.CARET -> Operator.BIT_XOR;
            default -> throw new IllegalArgumentException("not an operator: " + token.getText());
        };
    }
}
