package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser.AliasContext;
import dev.millrace.sql.grammar.SlipstreamParser.JoinContext;
import dev.millrace.sql.grammar.SlipstreamParser.LateralViewContext;
import dev.millrace.sql.grammar.SlipstreamParser.LimitContext;
import dev.millrace.sql.grammar.SlipstreamParser.QueryContext;
import dev.millrace.sql.grammar.SlipstreamParser.QueryTermContext;
import dev.millrace.sql.grammar.SlipstreamParser.RelationContext;
import dev.millrace.sql.grammar.SlipstreamParser.SelectContext;
import dev.millrace.sql.grammar.SlipstreamParser.SelectItemContext;
import dev.millrace.sql.grammar.SlipstreamParser.SourceContext;
import dev.millrace.sql.grammar.SlipstreamParser.UnionOperatorContext;
import dev.millrace.sql.grammar.SlipstreamParser.WithContext;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QualifiedName;
import dev.millrace.sql.tree.Query;
import dev.millrace.sql.tree.QueryBody;
import dev.millrace.sql.tree.Relation;
import dev.millrace.sql.tree.Relation.JoinType;
import dev.millrace.sql.tree.Windowing;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of a query from its parse tree. */
final class QueryBuilder {
    /** A query takes far more stack to bind and plan than an operator does, so it counts as several levels. */
    private static final int LEVELS_PER_QUERY = 4;

    private final Source source;
    private final Depth depth = new Depth();
    private final ExpressionBuilder expressions;
    private final WindowBuilder windows;

    QueryBuilder(Source source) {
        this.source = source;
        this.expressions = new ExpressionBuilder(source, depth, this::query, new OverBuilder(source, depth)::over);
        this.windows = new WindowBuilder(source, expressions);
    }

    ExpressionBuilder expressions() {
        return expressions;
    }

    Query query(QueryContext context) {
        Span span = source.span(context);
        return depth.descend(
                LEVELS_PER_QUERY,
                span,
                () -> new Query(
                        with(context.with()),
                        body(context, context.queryTerm().size()),
                        context.sortItem().stream().map(expressions::sortItem).toList(),
                        limit(context.limit()),
                        span));
    }

    List<Query.Named> with(@Nullable WithContext context) {
        if (context == null) {
            return List.of();
        }
        return context.namedQuery().stream()
                .map(named ->
                        new Query.Named(source.name(named.name()), source.names(named.names()), query(named.query())))
                .toList();
    }

    /** The first terms of a query. A UNION DISTINCT also removes the duplicates of every UNION ALL to its left. */
    private QueryBody body(QueryContext context, int termCount) {
        List<QueryTermContext> terms = context.queryTerm().subList(0, termCount);
        if (termCount == 1) {
            return term(terms.get(0));
        }
        List<UnionOperatorContext> operators = context.unionOperator();
        int distinctTerms = termCount;
        while (distinctTerms > 1 && operators.get(distinctTerms - 2).ALL() != null) {
            distinctTerms--;
        }
        Span span =
                source.span(terms.get(0).getStart(), terms.get(termCount - 1).getStop());
        if (distinctTerms == termCount) {
            return new QueryBody.Union(terms.stream().map(this::term).toList(), true, span);
        }
        List<QueryBody> inputs = new ArrayList<>(List.of(body(context, distinctTerms)));
        terms.subList(distinctTerms, termCount).forEach(term -> inputs.add(term(term)));
        return new QueryBody.Union(inputs, false, span);
    }

    private QueryBody term(QueryTermContext context) {
        if (context.select() != null) {
            return select(context.select());
        }
        if (context.query() != null) {
            return query(context.query());
        }
        List<QueryBody.Row> rows = context.row().stream()
                .map(row -> new QueryBody.Row(expressions.list(row.expressions()), source.span(row)))
                .toList();
        return new QueryBody.Values(rows, source.span(context));
    }

    private Query.@Nullable Limit limit(@Nullable LimitContext context) {
        if (context == null) {
            return null;
        }
        return new Query.Limit(
                context.offset == null ? 0 : rowCount(context.offset), rowCount(context.count), source.span(context));
    }

    private int rowCount(Token number) {
        return source.count(number, "LIMIT and OFFSET go");
    }

    private QueryBody select(SelectContext context) {
        GroupByBuilder.Keys keys = new GroupByBuilder(source, expressions).keys(context.groupBy());
        return new QueryBody.Select(
                Hints.after(context.getStart(), source),
                context.DISTINCT() != null,
                context.selectItem().stream().map(this::item).toList(),
                context.FROM() == null ? null : commaJoin(context.relation()),
                expressions.optional(context.where),
                keys.listed(),
                keys.sets(),
                expressions.optional(context.having),
                windows.window(context.window()),
                source.span(context));
    }

    private QueryBody.Item item(SelectItemContext context) {
        if (context.names() != null) {
            if (!(expressions.build(context.expression()) instanceof Expression.Call function)) {
                throw new MillraceException(
                        source.span(context.names()),
                        "only a table function takes its column names in parentheses",
                        "Write AS and one name, with no parentheses.");
            }
            return new QueryBody.Generated(function, source.names(context.names()));
        }
        if (context.expression() != null) {
            return new QueryBody.Selected(expressions.build(context.expression()), alias(context.alias()));
        }
        QualifiedName qualifier =
                context.qualifiedName() == null ? null : source.qualifiedName(context.qualifiedName());
        return new QueryBody.AllColumns(qualifier, source.span(context));
    }

    @Nullable
    Name alias(@Nullable AliasContext context) {
        return context == null ? null : source.name(context.AS() == null ? context.bareName() : context.name());
    }

    private Relation commaJoin(List<RelationContext> relations) {
        return depth.descend(relations.size() - 1, source.span(relations.get(0)), () -> {
            Relation joined = relation(relations.get(0));
            for (RelationContext next : relations.subList(1, relations.size())) {
                Span span = source.span(relations.get(0).getStart(), next.getStop());
                joined = new Relation.Join(JoinType.INNER, joined, relation(next), null, List.of(), span);
            }
            return joined;
        });
    }

    private Relation relation(RelationContext context) {
        List<ParserRuleContext> parts = context.getRuleContexts(ParserRuleContext.class);
        return depth.descend(parts.size() - 1, source.span(context), () -> {
            Relation joined = source(context.source());
            for (ParserRuleContext part : parts.subList(1, parts.size())) {
                joined = part instanceof JoinContext join
                        ? join(joined, join, source.span(context.getStart(), join.getStop()))
                        : lateralView(joined, (LateralViewContext) part);
            }
            return joined;
        });
    }

    private Relation join(Relation left, JoinContext join, Span span) {
        Relation right = depth.descend(join.lateralView().size(), span, () -> {
            Relation widened = source(join.source());
            for (LateralViewContext view : join.lateralView()) {
                widened = lateralView(widened, view);
            }
            return widened;
        });
        return new Relation.Join(
                joinType(join), left, right, expressions.optional(join.expression()), source.names(join.names()), span);
    }

    private Relation lateralView(Relation input, LateralViewContext context) {
        return new Relation.LateralView(
                input,
                context.OUTER() != null,
                expressions.plainCall(context.call()),
                context.bareName() == null ? null : source.name(context.bareName()),
                context.names() != null
                        ? source.names(context.names())
                        : context.name().stream().map(source::name).toList(),
                source.span(context));
    }

    private static JoinType joinType(JoinContext join) {
        if (join.SEMI() != null) {
            return JoinType.SEMI;
        }
        if (join.ANTI() != null) {
            return JoinType.ANTI;
        }
        return switch (join.getStart().getType()) {
            case SlipstreamLexer.LEFT -> JoinType.LEFT;
            case SlipstreamLexer.RIGHT -> JoinType.RIGHT;
            case SlipstreamLexer.FULL -> JoinType.FULL;
            default -> JoinType.INNER;
        };
    }

    private Relation source(SourceContext context) {
        if (context.relation() != null) {
            return relation(context.relation());
        }
        Windowing window = windows.window(context.window());
        if (context.pattern() != null) {
            return new PatternBuilder(source, expressions).pattern(context.pattern(), window);
        }
        Name alias = alias(context.alias());
        if (context.query() == null) {
            return new Relation.Named(source.qualifiedName(context.qualifiedName()), window, alias);
        }
        Span span = source.span(context.getStart(), context.CLOSE().getSymbol());
        return new Relation.Derived(query(context.query()), window, alias, source.names(context.names()), span);
    }
}
