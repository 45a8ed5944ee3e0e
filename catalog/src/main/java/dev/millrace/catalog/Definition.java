package dev.millrace.catalog;

import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Something that a query can name in FROM. */
public sealed interface Definition {
    ObjectName name();

    List<Column> columns();

    /** A definition whose rows are kept by an outside system. */
    sealed interface Stored extends Definition {
        RowFormat format();

        /** TBLPROPERTIES, as written. */
        Map<String, String> properties();

        /** The COMMENT of each column that has one, by column name. */
        Map<String, String> comments();

        /** Null unless it stands in for a table of Flink SQL. */
        @Nullable
        StandIn standIn();

        /** Its columns in the order in which the user declared them. */
        default List<Column> declaredColumns() {
            StandIn standIn = standIn();
            return standIn == null
                    ? columns()
                    : standIn.table().columns().stream()
                            .filter(columns()::contains)
                            .toList();
        }
    }

    /** A stream of messages. */
    record Stream(
            ObjectName name,
            List<Column> columns,
            Map<String, String> comments,
            RowFormat format,
            Map<String, String> properties,
            @Nullable StandIn standIn)
            implements Stored {
        public Stream(
                ObjectName name,
                List<Column> columns,
                Map<String, String> comments,
                RowFormat format,
                Map<String, String> properties) {
            this(name, columns, comments, format, properties, null);
        }
    }

    /**
     * A table.
     *
     * @param location the directory of its files, as a path or an {@code hdfs://} URL. For a keyed table, its server as
     *     an {@code http://}, {@code https://} or {@code hbase://} URL, or the directory of its embedded store
     */
    record Table(
            ObjectName name,
            List<Column> columns,
            Map<String, String> comments,
            RowFormat format,
            Map<String, String> properties,
            String location,
            boolean external,
            TableLayout layout,
            @Nullable StandIn standIn)
            implements Stored {
        public Table {
            // A stored table that has no layout is text.
            layout = Objects.requireNonNullElse(layout, TableLayout.TEXT);
        }

        public Table(
                ObjectName name,
                List<Column> columns,
                Map<String, String> comments,
                RowFormat format,
                Map<String, String> properties,
                String location,
                boolean external,
                TableLayout layout) {
            this(name, columns, comments, format, properties, location, external, layout, null);
        }

        /** Whether a job can look a row up by its first column, and replaces the row that has the same value there. */
        public boolean hasKey() {
            return standIn == null ? layout.kind().isKeyed() : standIn.keyed();
        }

        /** The same table in another place. */
        public Table at(String newLocation) {
            return new Table(name, columns, comments, format, properties, newLocation, external, layout);
        }

        /** The columns that are not those of PARTITIONED BY. */
        public List<Column> dataColumns() {
            return columns.subList(0, columns.size() - layout.partitionColumns());
        }

        public List<Column> partitionColumns() {
            return columns.subList(columns.size() - layout.partitionColumns(), columns.size());
        }
    }

    /** A table or a view that was declared in Flink SQL. Its {@link #columns} are those that Slipstream sees. */
    sealed interface Flink extends Definition {
        Flink named(ObjectName newName);
    }

    /**
     * A table of {@code CREATE TABLE … WITH ('connector' = …)}.
     *
     * @param comment empty for none
     * @param options as written
     */
    record FlinkTable(
            ObjectName name, List<Column> columns, FlinkSchema schema, String comment, Map<String, String> options)
            implements Flink {
        @Override
        public FlinkTable named(ObjectName newName) {
            return new FlinkTable(newName, columns, schema, comment, options);
        }

        /** The options may hold secrets. */
        @Override
        public String toString() {
            return name.toString();
        }
    }

    /**
     * A view over such tables.
     *
     * @param columnNames in the case in which they were declared
     * @param query in Flink SQL, with every name in full
     */
    record FlinkView(ObjectName name, List<Column> columns, List<String> columnNames, String comment, String query)
            implements Flink {
        @Override
        public FlinkView named(ObjectName newName) {
            return new FlinkView(newName, columns, columnNames, comment, query);
        }
    }

    /** A stored query, whose unqualified names belong to {@code defaultDatabase}. */
    record DerivedStream(ObjectName name, List<Column> columns, String query, String defaultDatabase)
            implements Definition {}
}
