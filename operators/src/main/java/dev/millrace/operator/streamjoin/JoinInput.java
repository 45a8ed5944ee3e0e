package dev.millrace.operator.streamjoin;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import java.io.Serializable;
import java.util.List;

/**
 * One side of a join.
 *
 * @param types without the column of kinds
 * @param keys of the same types as the other side's; there may be none
 * @param uniqueKey columns that no two of its rows share, or none. {@link Changes#UPSERT} always has them
 */
public record JoinInput(List<DataType> types, List<Integer> keys, Changes changes, List<Integer> uniqueKey)
        implements Serializable {}
