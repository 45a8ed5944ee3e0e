package dev.millrace.connector.jdbc.cdc.schema;

import java.util.ArrayList;
import java.util.List;

/** Finds which tables a statement touches, and how. A statement of any other kind has no effect. */
final class EffectParser {
    private final Tokens tokens;
    private final String database;
    private final List<Effect> effects = new ArrayList<>();

    private EffectParser(Tokens tokens, String database) {
        this.tokens = tokens;
        this.database = database;
    }

    static List<Effect> parse(Tokens tokens, String currentDatabase) {
        EffectParser parser = new EffectParser(tokens, currentDatabase);
        parser.readStatement();
        return parser.effects;
    }

    private void readStatement() {
        if (tokens.take("CREATE", "TABLE")) {
            readCreateTable();
        } else if (tokens.take("ALTER", "TABLE")) {
            readAlterTable();
        } else if (tokens.take("DROP", "TABLE") || tokens.take("DROP", "TABLES")) {
            tokens.take("IF", "EXISTS");
            tokens.split().forEach(item -> effects.add(new Effect.Remove(item.takeTable(database), "dropped")));
        } else if (tokens.take("RENAME", "TABLE") || tokens.take("RENAME", "TABLES")) {
            tokens.split().forEach(item -> rename(item.takeTable(database), item));
        } else if (tokens.take("TRUNCATE")) {
            tokens.take("TABLE");
            effects.add(new Effect.Truncate(tokens.takeTable(database), "truncated"));
        } else if (takeDatabase("DROP")) {
            tokens.take("IF", "EXISTS");
            effects.add(new Effect.DropDatabase(tokens.next().text()));
        } else if (takeDatabase("CREATE")) {
            boolean ifAbsent = tokens.take("IF", "NOT", "EXISTS");
            effects.add(new Effect.DefineDatabase(tokens.next().text(), ifAbsent, tokens.charset()));
        } else if (takeDatabase("ALTER") && tokens.charset().isPresent()) {
            boolean isNamed = !tokens.isAtAny("DEFAULT", "CHARACTER", "CHAR", "CHARSET", "COLLATE");
            effects.add(new Effect.DefineDatabase(isNamed ? tokens.next().text() : database, false, tokens.charset()));
        } else if (tokens.take("CREATE", "INDEX") || tokens.take("CREATE", "UNIQUE", "INDEX")) {
            tokens.after("ON")
                    .filter(TableDefinition::indexesExpression)
                    .ifPresent(rest -> effects.add(new Effect.IndexExpression(rest.takeTable(database))));
        } else if (tokens.take("DROP", "INDEX") && tokens.next().text().equalsIgnoreCase("PRIMARY")) {
            tokens.take("ON");
            effects.add(new Effect.Alter(
                    tokens.takeTable(database),
                    Lexer.read("DROP PRIMARY KEY", true).rest()));
        } else if (tokens.isAtAny("INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "WITH")) {
            readWrite();
        }
    }

    private boolean takeDatabase(String verb) {
        return tokens.take(verb, "DATABASE") || tokens.take(verb, "SCHEMA");
    }

    private void readCreateTable() {
        boolean ifAbsent = tokens.take("IF", "NOT", "EXISTS");
        TableName table = tokens.takeTable(database);
        Tokens like = tokens.isAtAny("LIKE") ? tokens : new Tokens(tokens.peek().children());
        if (like.take("LIKE")) {
            effects.add(new Effect.Copy(table, ifAbsent, like.takeTable(database)));
        } else if (tokens.has("SELECT")) {
            effects.add(new Effect.Fill(table, "filled by a statement that was logged as text"));
        } else {
            effects.add(new Effect.Create(table, ifAbsent, tokens.rest()));
        }
    }

    private void readAlterTable() {
        TableName table = tokens.takeTable(database);
        effects.add(new Effect.Alter(table, tokens.rest()));
        for (Tokens clause : tokens.split()) {
            if (clause.take("DROP", "PARTITION") || clause.take("TRUNCATE", "PARTITION")) {
                effects.add(new Effect.Truncate(table, "emptied of a partition"));
            } else if (clause.take("EXCHANGE", "PARTITION")) {
                String how = "given other rows by EXCHANGE PARTITION";
                effects.add(new Effect.Fill(table, how));
                clause.after("WITH", "TABLE")
                        .ifPresent(rest -> effects.add(new Effect.Fill(rest.takeTable(database), how)));
            } else if (clause.isAtAny("DISCARD", "IMPORT") && clause.has("TABLESPACE")) {
                effects.add(new Effect.Fill(table, "given another tablespace"));
            } else if (clause.take("RENAME") && !clause.isAtAny("COLUMN", "INDEX", "KEY")) {
                rename(table, clause);
            }
        }
    }

    private void rename(TableName from, Tokens target) {
        if (target.isAtAny("TO", "AS", "=")) {
            target.next();
        }
        TableName to = target.takeTable(database);
        if (!to.equals(from)) {
            effects.add(new Effect.Remove(from, "renamed to " + to));
            effects.add(new Effect.Fill(to, "replaced by " + from));
        }
    }

    /** The tables that are written are among the names before the values, assignments, conditions or query. */
    private void readWrite() {
        boolean hasLeadingQueries = tokens.isAtAny("WITH");
        while (tokens.hasNext() && (hasLeadingQueries || !tokens.isAtAny("VALUES", "SET", "WHERE", "SELECT"))) {
            if (tokens.peek().type() == Token.Type.WORD || tokens.peek().type() == Token.Type.QUOTED) {
                effects.add(new Effect.Write(tokens.takeTable(database)));
            } else {
                tokens.next();
            }
        }
    }
}
