package dev.millrace.sql;

import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser.AddStreamColumnsContext;
import dev.millrace.sql.grammar.SlipstreamParser.CreateDatabaseContext;
import dev.millrace.sql.grammar.SlipstreamParser.CreateStreamContext;
import dev.millrace.sql.grammar.SlipstreamParser.CreateTableContext;
import dev.millrace.sql.grammar.SlipstreamParser.DescribeContext;
import dev.millrace.sql.grammar.SlipstreamParser.DescribeDatabaseContext;
import dev.millrace.sql.grammar.SlipstreamParser.DescribeFunctionContext;
import dev.millrace.sql.grammar.SlipstreamParser.DropContext;
import dev.millrace.sql.grammar.SlipstreamParser.DropDatabaseContext;
import dev.millrace.sql.grammar.SlipstreamParser.LoadContext;
import dev.millrace.sql.grammar.SlipstreamParser.OnCodeContext;
import dev.millrace.sql.grammar.SlipstreamParser.OnJobsContext;
import dev.millrace.sql.grammar.SlipstreamParser.QueryContext;
import dev.millrace.sql.grammar.SlipstreamParser.RenameStreamContext;
import dev.millrace.sql.grammar.SlipstreamParser.RunContext;
import dev.millrace.sql.grammar.SlipstreamParser.SetContext;
import dev.millrace.sql.grammar.SlipstreamParser.SetStreamPropertiesContext;
import dev.millrace.sql.grammar.SlipstreamParser.ShowCreateContext;
import dev.millrace.sql.grammar.SlipstreamParser.ShowDatabasesContext;
import dev.millrace.sql.grammar.SlipstreamParser.ShowFunctionsContext;
import dev.millrace.sql.grammar.SlipstreamParser.ShowObjectsContext;
import dev.millrace.sql.grammar.SlipstreamParser.ShowPartitionsContext;
import dev.millrace.sql.grammar.SlipstreamParser.TruncateContext;
import dev.millrace.sql.grammar.SlipstreamParser.UseContext;
import dev.millrace.sql.grammar.SlipstreamParserBaseVisitor;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QualifiedName;
import dev.millrace.sql.tree.Statement;
import dev.millrace.sql.tree.Statement.ObjectKind;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.Token;

/** Builds the syntax tree of a statement from its parse tree. */
final class StatementBuilder extends SlipstreamParserBaseVisitor<Statement> {
    private final Source source;
    private final QueryBuilder queries;
    private final TypeBuilder types;
    private final StorageBuilder storage;
    private final WriteBuilder writes;

    StatementBuilder(Source source) {
        this.source = source;
        this.queries = new QueryBuilder(source);
        this.types = new TypeBuilder(source);
        this.storage = new StorageBuilder(source, types);
        this.writes = new WriteBuilder(source, queries);
    }

    @Override
    public Statement visitCreateStream(CreateStreamContext context) {
        QualifiedName name = source.qualifiedName(context.qualifiedName());
        boolean ifNotExists = context.ifNotExists() != null;
        QueryContext query = context.query();
        if (query != null) {
            return new Statement.CreateDerivedStream(
                    name, ifNotExists, queries.query(query), source.text(query.getStart(), query.getStop()));
        }
        return new Statement.CreateStream(
                name,
                ifNotExists,
                types.columns(context.columnDeclarations()),
                storage.ofStream(context.storageClause()));
    }

    @Override
    public Statement visitCreateTable(CreateTableContext context) {
        return new Statement.CreateTable(
                source.qualifiedName(context.qualifiedName()),
                context.ifNotExists() != null,
                context.EXTERNAL() != null,
                types.columns(context.columnDeclarations()),
                storage.ofTable(context.storageClause(), context.query() != null),
                context.query() == null ? null : queries.query(context.query()));
    }

    @Override
    public Statement visitCreateDatabase(CreateDatabaseContext context) {
        return new Statement.CreateDatabase(
                source.name(context.name()), context.ifNotExists() != null, Quoting.optionalString(context.STRING()));
    }

    @Override
    public Statement visitDrop(DropContext context) {
        return new Statement.Drop(
                kind(context.kind), source.qualifiedName(context.qualifiedName()), context.ifExists() != null);
    }

    @Override
    public Statement visitDropDatabase(DropDatabaseContext context) {
        return new Statement.DropDatabase(
                source.name(context.name()), context.ifExists() != null, context.CASCADE() != null);
    }

    @Override
    public Statement visitRenameStream(RenameStreamContext context) {
        return new Statement.RenameStream(
                source.qualifiedName(context.qualifiedName(0)), source.qualifiedName(context.qualifiedName(1)));
    }

    @Override
    public Statement visitSetStreamProperties(SetStreamPropertiesContext context) {
        return new Statement.SetStreamProperties(
                source.qualifiedName(context.qualifiedName()), storage.properties(context.properties()));
    }

    @Override
    public Statement visitAddStreamColumns(AddStreamColumnsContext context) {
        return new Statement.AddStreamColumns(
                source.qualifiedName(context.qualifiedName()), types.columns(context.columnDeclarations()));
    }

    @Override
    public Statement visitShowObjects(ShowObjectsContext context) {
        Name database = context.name() == null ? null : source.name(context.name());
        return new Statement.ShowObjects(kind(context.kind), database, Quoting.optionalString(context.STRING()));
    }

    @Override
    public Statement visitShowDatabases(ShowDatabasesContext context) {
        return new Statement.ShowDatabases(Quoting.optionalString(context.STRING()));
    }

    @Override
    public Statement visitShowFunctions(ShowFunctionsContext context) {
        return new Statement.ShowFunctions(Quoting.optionalString(context.STRING()));
    }

    @Override
    public Statement visitShowCreate(ShowCreateContext context) {
        return new Statement.ShowCreate(kind(context.kind), source.qualifiedName(context.qualifiedName()));
    }

    @Override
    public Statement visitDescribeDatabase(DescribeDatabaseContext context) {
        return new Statement.DescribeDatabase(source.name(context.name()));
    }

    @Override
    public Statement visitDescribe(DescribeContext context) {
        return new Statement.Describe(source.qualifiedName(context.qualifiedName()), context.detail != null);
    }

    @Override
    public Statement visitDescribeFunction(DescribeFunctionContext context) {
        QualifiedName name = context.symbol == null
                ? new CodeBuilder(source).functionName(context.functionName())
                : new QualifiedName(
                        null, Quoting.text(context.symbol).toLowerCase(Locale.ROOT), source.span(context.symbol));
        return new Statement.DescribeFunction(name, context.EXTENDED() != null);
    }

    @Override
    public Statement visitUse(UseContext context) {
        return new Statement.Use(source.name(context.name()));
    }

    @Override
    public Statement visitSet(SetContext context) {
        if (context.EQUAL() == null) {
            return new Statement.ShowSettings(context.key == null ? null : Quoting.text(context.key));
        }
        String key = Quoting.text(context.key);
        List<Token> words = context.words;
        String value;
        if (words.isEmpty()) {
            value = "";
        } else if (words.size() == 1 && !Variables.isVariable(key)) {
            value = Quoting.text(words.get(0));
        } else {
            value = source.text(words.get(0), words.get(words.size() - 1));
        }
        return new Statement.SetValue(key, value, source.span(context.key));
    }

    @Override
    public Statement visitTruncate(TruncateContext context) {
        return new Statement.Truncate(source.qualifiedName(context.qualifiedName()));
    }

    @Override
    public Statement visitRun(RunContext context) {
        Statement statement;
        if (context.insert() != null) {
            statement = writes.insert(context.insert());
        } else if (context.update() != null) {
            statement = writes.update(context.update());
        } else if (context.delete() != null) {
            statement = writes.delete(context.delete());
        } else {
            statement = new Statement.Select(queries.query(context.query()));
        }
        return context.EXPLAIN() == null ? statement : new Statement.Explain(statement);
    }

    @Override
    public Statement visitLoad(LoadContext context) {
        return writes.load(context);
    }

    @Override
    public Statement visitShowPartitions(ShowPartitionsContext context) {
        return new Statement.ShowPartitions(
                source.qualifiedName(context.qualifiedName()), writes.partition(context.partition()));
    }

    @Override
    public Statement visitOnJobs(OnJobsContext context) {
        return new Statement.OnJobs(new JobBuilder(source, storage).visit(context.jobStatement()));
    }

    @Override
    public Statement visitOnCode(OnCodeContext context) {
        return new Statement.OnCode(new CodeBuilder(source).visit(context.codeStatement()));
    }

    private static ObjectKind kind(Token word) {
        return word.getType() == SlipstreamLexer.STREAM || word.getType() == SlipstreamLexer.STREAMS
                ? ObjectKind.STREAM
                : ObjectKind.TABLE;
    }
}
