package dev.millrace.sql;

import dev.millrace.core.type.DataType;
import dev.millrace.sql.grammar.SlipstreamParser.BinaryContext;
import dev.millrace.sql.grammar.SlipstreamParser.BooleanLiteralContext;
import dev.millrace.sql.grammar.SlipstreamParser.CallContext;
import dev.millrace.sql.grammar.SlipstreamParser.CalledContext;
import dev.millrace.sql.grammar.SlipstreamParser.CaseContext;
import dev.millrace.sql.grammar.SlipstreamParser.CastContext;
import dev.millrace.sql.grammar.SlipstreamParser.ConjunctionContext;
import dev.millrace.sql.grammar.SlipstreamParser.ExistsContext;
import dev.millrace.sql.grammar.SlipstreamParser.ExpressionContext;
import dev.millrace.sql.grammar.SlipstreamParser.ExpressionsContext;
import dev.millrace.sql.grammar.SlipstreamParser.ExtractContext;
import dev.millrace.sql.grammar.SlipstreamParser.IdentifierContext;
import dev.millrace.sql.grammar.SlipstreamParser.IntervalContext;
import dev.millrace.sql.grammar.SlipstreamParser.MemberContext;
import dev.millrace.sql.grammar.SlipstreamParser.NegationContext;
import dev.millrace.sql.grammar.SlipstreamParser.NullLiteralContext;
import dev.millrace.sql.grammar.SlipstreamParser.NumberLiteralContext;
import dev.millrace.sql.grammar.SlipstreamParser.OverContext;
import dev.millrace.sql.grammar.SlipstreamParser.ParenthesizedContext;
import dev.millrace.sql.grammar.SlipstreamParser.QueryContext;
import dev.millrace.sql.grammar.SlipstreamParser.ScalarQueryContext;
import dev.millrace.sql.grammar.SlipstreamParser.SortItemContext;
import dev.millrace.sql.grammar.SlipstreamParser.StringLiteralContext;
import dev.millrace.sql.grammar.SlipstreamParser.SubscriptContext;
import dev.millrace.sql.grammar.SlipstreamParser.SubstringContext;
import dev.millrace.sql.grammar.SlipstreamParser.TrimContext;
import dev.millrace.sql.grammar.SlipstreamParser.TypedLiteralContext;
import dev.millrace.sql.grammar.SlipstreamParser.UnaryContext;
import dev.millrace.sql.grammar.SlipstreamParserBaseVisitor;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Operator;
import dev.millrace.sql.tree.OverClause;
import dev.millrace.sql.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of an expression from its parse tree, with {@link OperatorBuilder} and {@link CallBuilder}. */
final class ExpressionBuilder extends SlipstreamParserBaseVisitor<Expression> {
    private final Source source;
    private final Depth depth;
    private final Function<QueryContext, Query> queries;
    private final OperatorBuilder operators;
    private final CallBuilder calls;

    ExpressionBuilder(
            Source source,
            Depth depth,
            Function<QueryContext, Query> queries,
            Function<OverContext, OverClause> overs) {
        this.source = source;
        this.depth = depth;
        this.queries = queries;
        this.operators = new OperatorBuilder(source, depth, this);
        this.calls = new CallBuilder(source, this, overs);
    }

    /** A whole expression. */
    Expression build(ParserRuleContext context) {
        return StatementLimits.requireSize(operand(context));
    }

    @Nullable
    Expression optional(@Nullable ParserRuleContext context) {
        return context == null ? null : build(context);
    }

    List<Expression> list(@Nullable ExpressionsContext context) {
        return context == null ? List.of() : buildAll(context.expression());
    }

    Query.SortItem sortItem(SortItemContext context) {
        boolean descending = context.DESC() != null;
        boolean nullsFirst = context.NULLS() == null ? !descending : context.FIRST() != null;
        return new Query.SortItem(build(context.expression()), descending, nullsFirst);
    }

    List<Expression> buildAll(List<? extends ParserRuleContext> contexts) {
        return contexts.stream().map(this::build).toList();
    }

    Expression.Call plainCall(CallContext context) {
        return StatementLimits.requireSize(calls.plainCall(context));
    }

    /** An expression inside another. */
    Expression operand(ParserRuleContext context) {
        return depth.descend(1, source.span(context), () -> visit(context));
    }

    List<Expression> operands(List<? extends ParserRuleContext> contexts) {
        // A stream would take far more stack for each level.
        List<Expression> built = new ArrayList<>(contexts.size());
        for (ParserRuleContext context : contexts) {
            built.add(operand(context));
        }
        return built;
    }

    Query query(QueryContext context) {
        return queries.apply(context);
    }

    @Override
    public Expression visitExpression(ExpressionContext context) {
        List<ConjunctionContext> terms = context.conjunction();
        return terms.size() == 1 ? visit(terms.get(0)) : operators.operation(Operator.OR, terms, context);
    }

    @Override
    public Expression visitConjunction(ConjunctionContext context) {
        List<NegationContext> terms = context.negation();
        return terms.size() == 1 ? visit(terms.get(0)) : operators.operation(Operator.AND, terms, context);
    }

    @Override
    public Expression visitNegation(NegationContext context) {
        if (context.negation() != null) {
            return operators.operation(Operator.NOT, List.of(context.negation()), context);
        }
        return context.predicate().isEmpty() ? visit(context.value()) : operators.tested(context);
    }

    @Override
    public Expression visitSubscript(SubscriptContext context) {
        return operators.operation(Operator.SUBSCRIPT, List.of(context.value(), context.expression()), context);
    }

    @Override
    public Expression visitMember(MemberContext context) {
        return new Expression.Member(operand(context.value()), source.name(context.name()), source.span(context));
    }

    @Override
    public Expression visitUnary(UnaryContext context) {
        return operators.unary(context);
    }

    @Override
    public Expression visitBinary(BinaryContext context) {
        return operators.binary(context);
    }

    @Override
    public Expression visitNullLiteral(NullLiteralContext context) {
        return new Expression.NullLiteral(source.span(context));
    }

    @Override
    public Expression visitBooleanLiteral(BooleanLiteralContext context) {
        return new Expression.BooleanLiteral(context.TRUE() != null, source.span(context));
    }

    @Override
    public Expression visitNumberLiteral(NumberLiteralContext context) {
        return new Expression.NumberLiteral(context.getText(), source.span(context));
    }

    @Override
    public Expression visitStringLiteral(StringLiteralContext context) {
        String value = context.STRING().stream()
                .map(part -> Quoting.text(part.getSymbol()))
                .collect(Collectors.joining());
        return new Expression.StringLiteral(value, source.span(context));
    }

    @Override
    public Expression visitTypedLiteral(TypedLiteralContext context) {
        DataType type = context.DATE() != null ? DataType.DATE : DataType.TIMESTAMP;
        return new Expression.TypedLiteral(type, Quoting.text(context.getStop()), source.span(context));
    }

    @Override
    public Expression visitInterval(IntervalContext context) {
        Expression amount = context.amount == null
                ? operand(context.expression())
                : new Expression.NumberLiteral(Quoting.text(context.amount).strip(), source.span(context.amount));
        return new Expression.Interval(amount, Durations.singular(context.getStop()), source.span(context));
    }

    @Override
    public Expression visitCase(CaseContext context) {
        StatementLimits.requireArms(context.WHEN().size(), source.span(context));
        return operators.operation(
                context.operand == null ? Operator.CASE : Operator.CASE_OF_VALUE, context.expression(), context);
    }

    @Override
    public Expression visitCast(CastContext context) {
        DataType type = new TypeBuilder(source).type(context.type());
        return new Expression.Cast(operand(context.expression()), type, source.span(context));
    }

    @Override
    public Expression visitExtract(ExtractContext context) {
        return calls.extract(context);
    }

    @Override
    public Expression visitExists(ExistsContext context) {
        return new Expression.Exists(query(context.query()), source.span(context));
    }

    @Override
    public Expression visitTrim(TrimContext context) {
        return calls.trim(context);
    }

    @Override
    public Expression visitSubstring(SubstringContext context) {
        return calls.substring(context);
    }

    @Override
    public Expression visitCalled(CalledContext context) {
        return calls.called(context);
    }

    @Override
    public Expression visitIdentifier(IdentifierContext context) {
        return new Expression.Identifier(Quoting.name(context.getStart()), source.span(context));
    }

    @Override
    public Expression visitScalarQuery(ScalarQueryContext context) {
        return new Expression.ScalarQuery(query(context.query()), source.span(context));
    }

    @Override
    public Expression visitParenthesized(ParenthesizedContext context) {
        return operand(context.expression());
    }
}
