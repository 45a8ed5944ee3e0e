package dev.millrace.planner.bind;

import dev.millrace.catalog.Definitions;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.sql.tree.Query;
import dev.millrace.sql.tree.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Turns statements that hold a query into logical plans. Every method throws {@link MillraceException}, with a place,
 * if the query is wrong or cannot run.
 */
public final class Binder {
    private final Definitions definitions;
    private final Functions functions;
    private final BindSettings settings;

    public Binder(Definitions definitions, UserFunctions userFunctions, BindSettings settings) {
        this.definitions = definitions;
        this.functions = new Functions(userFunctions, settings.currentDatabase(), settings.zone(), new HashSet<>());
        this.settings = settings;
    }

    /** A SELECT whose rows go to the user. */
    public BoundQuery bindQuery(Query query) {
        QueryBinder queries = new QueryBinder(environment(settings.useEventTime()));
        Query.Limit limit = query.limit();
        if (limit == null || limit.offset() > 0 || !query.orderBy().isEmpty()) {
            return runnable(queries.bind(query), query, OptionalLong.empty());
        }
        NamedRows all = queries.bind(new Query(query.with(), query.body(), List.of(), null, query.span()));
        if (all.rows().flow() instanceof Flow.Plain) {
            return runnable(all, query, OptionalLong.of(limit.count()));
        }
        return runnable(all.with(all.rows().sort(List.of(), limit, limit.span())), query, OptionalLong.empty());
    }

    /** An INSERT, whose values are cast to the types of the columns that they go to. */
    public BoundInsert bindInsert(Statement.Insert insert) {
        InsertBinder binder = new InsertBinder(environment(settings.useEventTime()), insert);
        return new BoundInsert(binder.target(), runnable(binder.bind(), insert.query(), OptionalLong.empty()));
    }

    /** The query of CREATE TABLE AS. Its columns have distinct names, and one of bare NULLs is a STRING. */
    public BoundQuery bindTableQuery(Query query) {
        NamedRows result = new QueryBinder(environment(settings.useEventTime())).bind(query);
        result.requireDistinctNames();
        List<DataType> types = result.rows().plan().types().stream()
                .map(type -> type.equals(DataType.VOID) ? DataType.STRING : type)
                .toList();
        return runnable(result.castTo(types), query, OptionalLong.empty());
    }

    /** The columns of CREATE STREAM AS. What depends on how the stream is used is checked when it is used. */
    public List<Column> bindDerivedStream(Query query) {
        NamedRows result = new QueryBinder(environment(false)).bind(query);
        if (result.rows().flow() instanceof Flow.Finite) {
            throw new MillraceException(
                    query.span(),
                    "a derived stream must read a stream",
                    "To keep this result, use CREATE TABLE ... AS.");
        }
        result.requireDistinctNames();
        return result.columns();
    }

    private Environment environment(boolean useEventTime) {
        return new Environment(
                definitions,
                functions,
                useEventTime,
                settings.batchMillis(),
                settings.currentDatabase(),
                Map.of(),
                List.of(),
                JoinHints.NONE);
    }

    private BoundQuery runnable(NamedRows result, Query query, OptionalLong rowLimit) {
        Rows rows = SessionBinder.results(result.rows());
        rows.flow().requireBounded("returned one by one");
        StreamClock.requireOneKindOfTime(rows.plan(), query.span());
        return new BoundQuery(
                rows.plan(),
                result.columns(),
                !(rows.flow() instanceof Flow.Finite),
                rowLimit,
                Set.copyOf(functions.used()));
    }
}
