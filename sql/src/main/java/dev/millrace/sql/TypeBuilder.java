package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Suggestions;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.sql.grammar.SlipstreamParser.ArrayTypeContext;
import dev.millrace.sql.grammar.SlipstreamParser.ColumnDeclarationContext;
import dev.millrace.sql.grammar.SlipstreamParser.ColumnDeclarationsContext;
import dev.millrace.sql.grammar.SlipstreamParser.MapTypeContext;
import dev.millrace.sql.grammar.SlipstreamParser.NameContext;
import dev.millrace.sql.grammar.SlipstreamParser.NamedTypeContext;
import dev.millrace.sql.grammar.SlipstreamParser.StructFieldContext;
import dev.millrace.sql.grammar.SlipstreamParser.StructTypeContext;
import dev.millrace.sql.grammar.SlipstreamParser.TypeContext;
import dev.millrace.sql.grammar.SlipstreamParserBaseVisitor;
import dev.millrace.sql.tree.ColumnDeclaration;
import dev.millrace.sql.tree.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds types. CHAR, VARCHAR and VARCHAR2 are STRING: their length is not enforced. */
final class TypeBuilder extends SlipstreamParserBaseVisitor<DataType> {
    private static final DataType DEFAULT_DECIMAL = new DataType.Decimal(10, 0);
    private static final Map<String, DataType> TYPES = new TreeMap<>(Map.ofEntries(
            Map.entry("boolean", DataType.BOOLEAN),
            Map.entry("tinyint", DataType.TINYINT),
            Map.entry("smallint", DataType.SMALLINT),
            Map.entry("int", DataType.INT),
            Map.entry("integer", DataType.INT),
            Map.entry("bigint", DataType.BIGINT),
            Map.entry("float", DataType.FLOAT),
            Map.entry("double", DataType.DOUBLE),
            Map.entry("decimal", DEFAULT_DECIMAL),
            Map.entry("numeric", DEFAULT_DECIMAL),
            Map.entry("number", new DataType.Decimal(DataType.Decimal.MAX_PRECISION, 10)),
            Map.entry("string", DataType.STRING),
            Map.entry("char", DataType.STRING),
            Map.entry("varchar", DataType.STRING),
            Map.entry("varchar2", DataType.STRING),
            Map.entry("binary", DataType.BINARY),
            Map.entry("date", DataType.DATE),
            Map.entry("timestamp", DataType.TIMESTAMP)));

    private final Source source;
    private final Depth depth = new Depth();

    TypeBuilder(Source source) {
        this.source = source;
    }

    DataType type(TypeContext context) {
        return depth.descend(1, source.span(context), () -> visit(context));
    }

    List<ColumnDeclaration> columns(@Nullable ColumnDeclarationsContext context) {
        if (context == null) {
            return List.of();
        }
        StatementLimits.requireColumns(context.columnDeclaration().size(), source.span(context));
        requireDistinct(context.columnDeclaration().stream().map(ColumnDeclarationContext::name), "column");
        return context.columnDeclaration().stream()
                .map(column -> new ColumnDeclaration(
                        source.name(column.name()), type(column.type()), Quoting.optionalString(column.STRING())))
                .toList();
    }

    private void requireDistinct(Stream<NameContext> names, String noun) {
        Set<String> seen = new HashSet<>();
        for (Name name : names.map(source::name).toList()) {
            if (!seen.add(name.text())) {
                throw new MillraceException(name.span(), noun + " " + name.text() + " is declared twice", null);
            }
        }
    }

    @Override
    public DataType visitArrayType(ArrayTypeContext context) {
        return new DataType.ArrayOf(type(context.type()));
    }

    @Override
    public DataType visitMapType(MapTypeContext context) {
        if (!(context.type(0) instanceof NamedTypeContext)) {
            throw new MillraceException(
                    source.span(context.type(0)), "the key of a MAP cannot be an ARRAY, MAP or STRUCT", null);
        }
        return new DataType.MapOf(type(context.type(0)), type(context.type(1)));
    }

    @Override
    public DataType visitStructType(StructTypeContext context) {
        requireDistinct(context.structField().stream().map(StructFieldContext::name), "field");
        return new DataType.StructOf(context.structField().stream()
                .map(field -> new Column(source.name(field.name()).text(), type(field.type())))
                .toList());
    }

    @Override
    public DataType visitNamedType(NamedTypeContext context) {
        String name = Quoting.name(context.word);
        DataType type = TYPES.get(name);
        if (type == null) {
            String remedy = Optional.ofNullable(name.equals("long") ? "bigint" : null)
                    .or(() -> Suggestions.nearest(name, TYPES.keySet()))
                    .map(nearest -> "Did you mean " + nearest.toUpperCase(Locale.ROOT) + "?")
                    .orElse("The usual types are STRING, INT, BIGINT, DOUBLE, DECIMAL, BOOLEAN, DATE and TIMESTAMP.");
            throw new MillraceException(source.span(context.word), "unknown type " + name, remedy);
        }
        if (!(type instanceof DataType.Decimal) || context.INTEGER().isEmpty()) {
            return type;
        }
        try {
            int scale = context.INTEGER(1) == null
                    ? 0
                    : Integer.parseInt(context.INTEGER(1).getText());
            return new DataType.Decimal(Integer.parseInt(context.INTEGER(0).getText()), scale);
        } catch (IllegalArgumentException outOfRange) {
            throw new MillraceException(
                    source.span(context),
                    "this precision and scale are out of range",
                    "The precision is from 1 to 38, and the scale is no greater than the precision.",
                    outOfRange);
        }
    }
}
