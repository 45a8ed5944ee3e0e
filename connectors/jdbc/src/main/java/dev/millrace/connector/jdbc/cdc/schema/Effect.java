package dev.millrace.connector.jdbc.cdc.schema;

import java.util.List;
import java.util.Optional;

/** One thing that a logged statement does. Definitions stay as tokens until a table proves to be followed. */
sealed interface Effect {
    /** One that is done to a table. */
    sealed interface OnTable extends Effect {
        TableName table();
    }

    record Create(TableName table, boolean ifAbsent, List<Token> definition) implements OnTable {}

    record Copy(TableName table, boolean ifAbsent, TableName model) implements OnTable {}

    record Alter(TableName table, List<Token> clauses) implements OnTable {}

    record IndexExpression(TableName table) implements OnTable {}

    /** The table goes, and its rows with it. */
    record Remove(TableName table, String how) implements OnTable {}

    /** The table stays, and some or all of its rows go. */
    record Truncate(TableName table, String how) implements OnTable {}

    /** The table may have rows now that the binlog does not show. */
    record Fill(TableName table, String how) implements OnTable {}

    /** A statement that writes rows, logged as its text, has this name in it. */
    record Write(TableName table) implements OnTable {}

    record DropDatabase(String database) implements Effect {}

    /** A database is created or altered. Without a character set it has the server's. */
    record DefineDatabase(String database, boolean ifAbsent, Optional<String> charset) implements Effect {}
}
