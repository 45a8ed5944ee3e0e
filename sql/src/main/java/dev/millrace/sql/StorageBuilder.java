package dev.millrace.sql;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.format.RowFormat;
import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser.BucketsClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.CommentClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.DelimitedClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.DelimiterContext;
import dev.millrace.sql.grammar.SlipstreamParser.FileFormatClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.HandlerClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.LocationClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.PartitionsClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.PropertiesClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.PropertiesContext;
import dev.millrace.sql.grammar.SlipstreamParser.SerdeClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.StorageClauseContext;
import dev.millrace.sql.grammar.SlipstreamParser.StoredAsClauseContext;
import dev.millrace.sql.tree.ColumnDeclaration;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.Property;
import dev.millrace.sql.tree.StorageClauses;
import dev.millrace.sql.tree.StoredAs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the clauses that follow a definition's columns. They may come in any order, each at most once. */
final class StorageBuilder {
    private final Source source;
    private final TypeBuilder types;
    private final StoredAsBuilder stores;

    StorageBuilder(Source source, TypeBuilder types) {
        this.source = source;
        this.types = types;
        this.stores = new StoredAsBuilder(source);
    }

    StorageClauses ofStream(List<StorageClauseContext> clauses) {
        StorageClauses storage = clauses(clauses);
        for (StorageClauseContext clause : clauses) {
            Span start = source.span(clause.getStart());
            if (clause instanceof LocationClauseContext) {
                throw new MillraceException(start, "a stream has no LOCATION", "Name its topic in TBLPROPERTIES.");
            } else if (clause instanceof PartitionsClauseContext
                    || clause instanceof BucketsClauseContext
                    || (clause.getStart().getType() == SlipstreamLexer.STORED
                            && storage.storedAs() != StoredAs.TEXTFILE)) {
                throw new MillraceException(
                        start,
                        "this clause is for tables only",
                        "Create a table with it, and INSERT the stream INTO that.");
            }
        }
        return storage;
    }

    StorageClauses ofTable(List<StorageClauseContext> clauses, boolean fromQuery) {
        StorageClauses storage = clauses(clauses);
        for (StorageClauseContext clause : clauses) {
            Span start = source.span(clause.getStart());
            if (storage.storedAs().isKeyed() && clause instanceof LocationClauseContext) {
                throw new MillraceException(
                        start,
                        "a keyed table has no LOCATION",
                        "Name its server with SET millrace.es.url or SET millrace.hbase.quorum.");
            } else if (clause instanceof PartitionsClauseContext partitions) {
                if (storage.storedAs().isKeyed()) {
                    throw new MillraceException(
                            start, "a keyed table has no partitions", "Declare these among its other columns.");
                } else if (fromQuery != (partitions.names() != null)) {
                    throw new MillraceException(
                            start,
                            fromQuery ? "these columns get their types from the query" : "these columns need types",
                            "Write it as in PARTITIONED BY (day" + (fromQuery ? ")." : " STRING)."));
                }
            }
        }
        return storage;
    }

    private StorageClauses clauses(List<StorageClauseContext> clauses) {
        requireOnce(clauses);
        String comment = null;
        RowFormat format = RowFormat.UNSPECIFIED;
        Span formatSpan = null;
        String location = null;
        List<Property> properties = new ArrayList<>();
        StoredAs storedAs = StoredAs.TEXTFILE;
        List<ColumnDeclaration> partitionColumns = List.of();
        List<Name> partitionNames = List.of();
        List<Name> bucketColumns = List.of();
        for (StorageClauseContext clause : clauses) {
            if (clause instanceof CommentClauseContext) {
                comment = Quoting.text(clause.getStop());
            } else if (clause instanceof LocationClauseContext) {
                location = Quoting.text(clause.getStop());
            } else if (clause instanceof PropertiesClauseContext list) {
                properties.addAll(properties(list.properties()));
            } else if (clause instanceof DelimitedClauseContext delimited) {
                format = delimited(delimited.delimiter());
                formatSpan = source.span(clause.getStart(), delimited.FORMAT().getSymbol());
            } else if (clause instanceof SerdeClauseContext serde) {
                format = new RowFormat.SerDe(
                        Quoting.text(serde.STRING().getSymbol()), Property.toMap(properties(serde.properties())));
                formatSpan = source.span(clause.getStart(), serde.FORMAT().getSymbol());
            } else if (clause instanceof StoredAsClauseContext stored) {
                storedAs = stores.word(stored);
                properties.addAll(0, stores.terms(stored));
            } else if (clause instanceof FileFormatClauseContext files) {
                storedAs = stores.fileFormat(files);
            } else if (clause instanceof HandlerClauseContext handler) {
                storedAs = stores.handler(handler);
                properties.addAll(0, properties(handler.properties()));
            } else if (clause instanceof PartitionsClauseContext partitions) {
                partitionColumns = types.columns(partitions.columnDeclarations());
                partitionNames = source.names(partitions.names());
            } else if (clause instanceof BucketsClauseContext buckets) {
                bucketColumns = source.names(buckets.names());
            }
        }
        if (format instanceof RowFormat.SerDe serDe && isOwnSerDe(serDe, storedAs, requireNonNull(formatSpan))) {
            format = RowFormat.UNSPECIFIED;
            if (storedAs.isKeyed()) {
                for (Map.Entry<String, String> entry : serDe.properties().entrySet()) {
                    properties.add(0, new Property(entry.getKey(), entry.getValue(), formatSpan));
                }
            }
        }
        return new StorageClauses(
                comment, format, location, properties, storedAs, partitionColumns, partitionNames, bucketColumns);
    }

    /** Hive's SHOW CREATE TABLE names the SerDe that goes with a table's storage, which says nothing more. */
    private static boolean isOwnSerDe(RowFormat.SerDe serDe, StoredAs storedAs, Span place) {
        StoredAs owner = StoredAsBuilder.ofSerDe(serDe.className());
        if (owner != StoredAs.TEXTFILE && owner != storedAs) {
            throw new MillraceException(
                    place,
                    "this SerDe is for " + owner + ", but the rows are stored as " + storedAs,
                    "Write STORED AS " + owner + ", or leave the SerDe out.");
        }
        return owner != StoredAs.TEXTFILE;
    }

    List<Property> properties(@Nullable PropertiesContext context) {
        if (context == null) {
            return List.of();
        }
        return context.property().stream()
                .map(entry -> new Property(Quoting.text(entry.key), Quoting.text(entry.text), source.span(entry.key)))
                .toList();
    }

    private RowFormat delimited(List<DelimiterContext> delimiters) {
        requireOnce(delimiters);
        Map<Integer, String> byFirstWord = new HashMap<>();
        delimiters.forEach(part -> byFirstWord.put(part.getStart().getType(), Quoting.text(part.getStop())));
        return new RowFormat.Delimited(
                byFirstWord.get(SlipstreamLexer.FIELDS),
                byFirstWord.get(SlipstreamLexer.ESCAPED),
                byFirstWord.get(SlipstreamLexer.COLLECTION),
                byFirstWord.get(SlipstreamLexer.MAP),
                byFirstWord.get(SlipstreamLexer.LINES),
                byFirstWord.get(SlipstreamLexer.NULL));
    }

    private void requireOnce(List<? extends ParserRuleContext> clauses) {
        Set<Integer> firstWords = new HashSet<>();
        for (ParserRuleContext clause : clauses) {
            if (!firstWords.add(clause.getStart().getType())) {
                throw new MillraceException(source.span(clause.getStart()), "this clause is given twice", null);
            }
        }
    }
}
