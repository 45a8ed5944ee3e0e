package dev.millrace.engine.storage;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.setting.Settings;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Lets Flink SQL write a stream or table that Slipstream declared. Both dialects hold its values alike. */
record SlipstreamTarget(Definition definition, StoredData data, Settings settings)
        implements FlinkConnector, TableSink {
    @Override
    public String identifier() {
        return "slipstream";
    }

    /** It was checked when it was created. */
    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {}

    /** A job compares the definition itself. */
    @Override
    public Map<String, String> identity(DeclaredTable table) {
        return Map.of();
    }

    @Override
    public List<String> taskLibraries(DeclaredTable table) {
        return data.taskLibraries(List.of(definition), settings);
    }

    @Override
    public TableSource source(DeclaredTable table) {
        throw new MillraceException(
                "Flink SQL cannot read " + definition.name() + ", which was declared in Slipstream",
                "Declare it WITH ('connector' = ...), or read it in a Slipstream query, with millrace.dialect at auto.");
    }

    @Override
    public TableSink sink(DeclaredTable table) {
        SystemDatabase.requireWritable(definition.name().database(), null);
        if (!(definition instanceof Definition.Stored)) {
            throw new MillraceException(
                    "cannot insert into " + definition.name() + ", which is a derived stream",
                    "Insert into a table, or into a stream that has a topic.");
        }
        return this;
    }

    @Override
    public Changes accepts() {
        return definition instanceof Definition.Table table
                        && table.layout().kind().isKeyed()
                ? Changes.UPSERT
                : Changes.APPEND;
    }

    @Override
    public Target target(List<String> metadata, Changes changes) {
        return changes.hasKinds()
                ? data.upsertTarget((Definition.Table) definition, settings)
                : data.target((Definition.Stored) definition, settings);
    }
}
