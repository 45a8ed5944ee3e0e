package dev.millrace.connector.jdbc.cdc.schema;

import dev.millrace.core.error.MillraceException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The tables that a scan reads, as they are at one point of the binlog. It follows each statement after which the rows
 * already given are still right, and fails at any other.
 */
public final class FollowedTables {
    /** The remedy when a job's results can no longer be kept right. */
    public static final String START_AFRESH = "Start the job afresh, without its checkpoint, to take a new snapshot.";

    /** Stands for the server among the databases. */
    private static final String SERVER = "";

    private final Interest interest;
    private final boolean foldsCase;
    private final Map<TableName, TableDefinition> definitions = new LinkedHashMap<>();
    private final Set<TableName> withRows = new HashSet<>();
    private final Map<String, String> databaseCharsets = new HashMap<>();
    private int revision;

    /** {@code foldsCase} says whether the server ignores the letter case of tables' names. */
    public FollowedTables(Interest interest, boolean foldsCase, String serverCharset) {
        this.interest = interest;
        this.foldsCase = foldsCase;
        databaseCharsets.put(SERVER, serverCharset);
    }

    public void addDatabase(String database, String charset) {
        databaseCharsets.put(fold(database), charset);
    }

    public void add(TableName table, TableDefinition definition) {
        definitions.put(fold(table), definition);
    }

    public boolean follows(TableName table) {
        return interest.tables().matches(table);
    }

    public TableDefinition definitionOf(TableName table) {
        TableDefinition definition = definitions.get(fold(table));
        if (definition == null) {
            throw new MillraceException(
                    "the binlog has rows of " + table + ", but its columns at that point are not known",
                    "The user needs the SELECT privilege on it, and it must not have been dropped since, or created LIKE"
                            + " a table that is not read. " + START_AFRESH);
        }
        return definition;
    }

    /** Notes that rows of a table have been given. Until then, nothing that is done to it can make them wrong. */
    public void noteRows(TableName table) {
        if (withRows.add(fold(table))) {
            revision++;
        }
    }

    /** Changes whenever what {@link #write} writes may have. */
    public int revision() {
        return revision;
    }

    /** Whether a statement does anything to these tables or their databases. */
    public boolean isAffectedBy(LoggedStatement statement) {
        return !effectsOf(statement).isEmpty();
    }

    /** Moves past a statement, and says whether it did anything to these tables or their databases. */
    public boolean follow(LoggedStatement statement) {
        List<Effect> effects = effectsOf(statement);
        effects.forEach(effect -> follow(effect, statement.isStrict()));
        revision += effects.size();
        return !effects.isEmpty();
    }

    /** Goes back to before some statements, which are given in the order in which they ran. */
    public void rewind(List<LoggedStatement> statements) {
        List<Effect> effects = new ArrayList<>();
        statements.forEach(statement -> effects.addAll(effectsOf(statement)));
        Collections.reverse(effects);
        Set<TableName> untraceable = new LinkedHashSet<>();
        for (Effect effect : effects) {
            if (effect instanceof Effect.Alter alter && definitions.containsKey(fold(alter.table()))) {
                TableName table = fold(alter.table());
                TableDefinition after = definitionOf(table);
                alteration(alter, after)
                        .undo(after)
                        .ifPresentOrElse(before -> add(table, before), () -> untraceable.add(table));
            } else if (effect instanceof Effect.OnTable onTable && beginsOrEnds(onTable)) {
                definitions.remove(fold(onTable.table()));
                untraceable.remove(fold(onTable.table()));
            } else if (effect instanceof Effect.DropDatabase drop) {
                tablesOf(drop.database()).forEach(table -> {
                    definitions.remove(table);
                    untraceable.remove(table);
                });
            }
        }
        if (!untraceable.isEmpty()) {
            throw new MillraceException(
                    "columns of " + untraceable.iterator().next()
                            + " were dropped, renamed or redefined after the startup position, so older rows cannot be read",
                    "Start after that ALTER TABLE, or set 'scan.startup.mode' to 'initial'.");
        }
    }

    private static boolean beginsOrEnds(Effect.OnTable effect) {
        return effect instanceof Effect.Remove
                || (effect instanceof Effect.Create create && !create.ifAbsent())
                || (effect instanceof Effect.Copy copy && !copy.ifAbsent());
    }

    private List<Effect> effectsOf(LoggedStatement statement) {
        return statement.effects().stream().filter(this::matters).toList();
    }

    private boolean matters(Effect effect) {
        if (effect instanceof Effect.Write write) {
            return definitions.containsKey(fold(write.table()));
        } else if (effect instanceof Effect.OnTable onTable) {
            return follows(onTable.table());
        }
        return interest.tables()
                .matchesDatabase(
                        effect instanceof Effect.DropDatabase drop
                                ? drop.database()
                                : ((Effect.DefineDatabase) effect).database());
    }

    private void follow(Effect effect, boolean strict) {
        if (effect instanceof Effect.OnTable onTable) {
            follow(onTable, fold(onTable.table()), strict);
        } else if (effect instanceof Effect.DropDatabase drop) {
            tablesOf(drop.database()).forEach(table -> remove(table, "dropped with its database"));
            databaseCharsets.remove(fold(drop.database()));
        } else if (effect instanceof Effect.DefineDatabase define
                && !(define.ifAbsent() && databaseCharsets.containsKey(fold(define.database())))) {
            addDatabase(define.database(), define.charset().orElseGet(() -> charsetOf(SERVER)));
        }
    }

    private void follow(Effect.OnTable effect, TableName table, boolean strict) {
        TableDefinition known = definitions.get(table);
        if (effect instanceof Effect.Create create && (known == null || !create.ifAbsent())) {
            add(table, TableDefinition.parse(new Tokens(create.definition()), charsetOf(table.database())));
        } else if (effect instanceof Effect.Copy copy && known == null && definitions.containsKey(fold(copy.model()))) {
            add(table, definitionOf(copy.model()));
        } else if (effect instanceof Effect.Alter alter && known != null) {
            alter(table, known, alteration(alter, known), strict);
        } else if (effect instanceof Effect.IndexExpression && known != null) {
            add(table, known.withHiddenColumns());
        } else if (effect instanceof Effect.Remove remove) {
            remove(table, remove.how());
        } else if (effect instanceof Effect.Truncate truncate
                && withRows.contains(table)
                && !interest.skipsTruncates()) {
            throw unlogged(
                    table,
                    truncate.how(),
                    " To go on and keep the old rows, set 'debezium.skipped.operations' to 't'.");
        } else if (effect instanceof Effect.Fill fill) {
            throw unlogged(table, fill.how(), "");
        } else if (effect instanceof Effect.Write) {
            throw unlogged(
                    table,
                    "written by a statement that was logged as text",
                    " Keep binlog_format at ROW in every session.");
        }
    }

    private void alter(TableName table, TableDefinition before, Alteration alteration, boolean strict) {
        for (String column : withRows.contains(table) ? interest.columns() : List.<String>of()) {
            Optional<String> harm = alteration.harmTo(column, before, strict);
            if (harm.isPresent()) {
                throw new MillraceException(
                        "the column " + column + " of " + table + ", which the job reads, was " + harm.get(),
                        "The rows that the job has read may no longer be the table's. Check the declared columns. "
                                + START_AFRESH);
            }
        }
        add(table, alteration.applyTo(before));
    }

    private void remove(TableName table, String how) {
        if (withRows.contains(table)) {
            throw unlogged(table, how, "");
        }
        definitions.remove(table);
    }

    private static MillraceException unlogged(TableName table, String how, String moreRemedy) {
        return new MillraceException(
                table + " was " + how + ", and the binlog does not say which rows that changed",
                START_AFRESH + moreRemedy);
    }

    private Alteration alteration(Effect.Alter alter, TableDefinition table) {
        return new Alteration(
                alter.clauses(), table.charset(), charsetOf(alter.table().database()));
    }

    private List<TableName> tablesOf(String database) {
        return definitions.keySet().stream()
                .filter(table -> table.database().equals(fold(database)))
                .toList();
    }

    private String charsetOf(String database) {
        return databaseCharsets.getOrDefault(fold(database), "");
    }

    private TableName fold(TableName name) {
        return new TableName(fold(name.database()), fold(name.table()));
    }

    private String fold(String name) {
        return foldsCase ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** The layout is part of a bookmark's, which has the version. */
    public void write(DataOutput out) throws IOException {
        out.writeBoolean(foldsCase);
        out.writeInt(databaseCharsets.size());
        for (Map.Entry<String, String> database : databaseCharsets.entrySet()) {
            out.writeUTF(database.getKey());
            out.writeUTF(database.getValue());
        }
        out.writeInt(definitions.size());
        for (Map.Entry<TableName, TableDefinition> table : definitions.entrySet()) {
            out.writeUTF(table.getKey().database());
            out.writeUTF(table.getKey().table());
            out.writeBoolean(withRows.contains(table.getKey()));
            StoredDefinitions.write(table.getValue(), out);
        }
    }

    public static FollowedTables read(DataInput in, Interest interest) throws IOException {
        FollowedTables tables = new FollowedTables(interest, in.readBoolean(), "");
        for (int remaining = in.readInt(); remaining > 0; remaining--) {
            tables.addDatabase(in.readUTF(), in.readUTF());
        }
        for (int remaining = in.readInt(); remaining > 0; remaining--) {
            TableName name = new TableName(in.readUTF(), in.readUTF());
            if (in.readBoolean()) {
                tables.noteRows(name);
            }
            tables.add(name, StoredDefinitions.read(in));
        }
        return tables;
    }
}
