package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.sql.grammar.SlipstreamParser.CallContext;
import dev.millrace.sql.grammar.SlipstreamParser.CalledContext;
import dev.millrace.sql.grammar.SlipstreamParser.ExpressionContext;
import dev.millrace.sql.grammar.SlipstreamParser.ExtractContext;
import dev.millrace.sql.grammar.SlipstreamParser.NullTreatmentContext;
import dev.millrace.sql.grammar.SlipstreamParser.OverContext;
import dev.millrace.sql.grammar.SlipstreamParser.SubstringContext;
import dev.millrace.sql.grammar.SlipstreamParser.TrimContext;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.OverClause;
import dev.millrace.sql.tree.QualifiedName;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;

/** Builds calls of functions, with OVER or without, and those that have keywords between their arguments. */
record CallBuilder(Source source, ExpressionBuilder expressions, Function<OverContext, OverClause> overs) {
    Expression extract(ExtractContext context) {
        return new Expression.Call(
                source.name(context.name()),
                List.of(expressions.operand(context.expression())),
                false,
                source.span(context));
    }

    Expression trim(TrimContext context) {
        String function = context.LEADING() != null ? "ltrim" : context.TRAILING() != null ? "rtrim" : "trim";
        return spelt(
                function,
                context.characters == null ? List.of(context.text) : List.of(context.text, context.characters),
                context);
    }

    Expression substring(SubstringContext context) {
        return spelt("substring", context.expression(), context);
    }

    private Expression spelt(String function, List<ExpressionContext> arguments, ParserRuleContext whole) {
        return new Expression.Call(
                new Name(function, source.span(whole.getStart())),
                expressions.operands(arguments),
                false,
                source.span(whole));
    }

    Expression called(CalledContext context) {
        if (context.over() == null) {
            return plainCall(context.call());
        }
        NullTreatmentContext inside = context.call().nullTreatment();
        NullTreatmentContext nulls = inside != null ? inside : context.nullTreatment();
        if (inside != null && context.nullTreatment() != null) {
            throw new MillraceException(source.span(context.nullTreatment()), "this clause is given twice", null);
        }
        return new Expression.Analytic(
                call(context.call()),
                nulls != null && nulls.IGNORE() != null,
                overs.apply(context.over()),
                source.span(context));
    }

    /** A call with no OVER. */
    Expression.Call plainCall(CallContext context) {
        if (context.nullTreatment() != null) {
            throw new MillraceException(
                    source.span(context.nullTreatment()), "only a function with OVER takes this clause", null);
        }
        return call(context);
    }

    private Expression.Call call(CallContext context) {
        QualifiedName function = source.qualifiedName(context.qualifiedName());
        if (context.STAR() != null && !function.toString().equals("count")) {
            throw new MillraceException(source.span(context), "only count takes * as its argument", null);
        }
        if (function.toString().equals("decode") && context.expressions() != null) {
            StatementLimits.requireArms((context.expressions().expression().size() - 1) / 2, source.span(context));
        }
        return new Expression.Call(
                new Name(function.toString(), function.span()),
                context.expressions() == null
                        ? List.of()
                        : expressions.operands(context.expressions().expression()),
                context.DISTINCT() != null,
                source.span(context));
    }
}
