package dev.millrace.sql.tree;

import dev.millrace.core.format.RowFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The clauses that follow the columns of a stream or table.
 *
 * @param location null for a stream
 * @param properties TBLPROPERTIES, after those that STORED AS or STORED BY gives
 * @param partitionColumns those of PARTITIONED BY, in a table that declares its columns
 * @param partitionNames those of PARTITIONED BY, in CREATE TABLE AS
 * @param bucketColumns those of CLUSTERED BY
 */
public record StorageClauses(
        @Nullable String comment,
        RowFormat format,
        @Nullable String location,
        List<Property> properties,
        StoredAs storedAs,
        List<ColumnDeclaration> partitionColumns,
        List<Name> partitionNames,
        List<Name> bucketColumns) {}
