package dev.millrace.engine.job;

import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.query.FiniteRows;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.operator.table.LookupTable;
import dev.millrace.operator.table.TableSnapshot;
import dev.millrace.planner.logical.Plan;
import dev.millrace.planner.physical.JobPlan;
import java.io.IOException;
import java.util.List;

/**
 * The tables that one submission of a job or SELECT joins.
 *
 * @param directory where its snapshots are, which the cluster can read too
 */
public record JobTables(FiniteRows rows, String directory, String submission) implements JobPlan.Tables {
    private static final long SMALL_TABLE_BYTES = 25_000_000;
    private static final int KEYS_PER_REQUEST = 1000;

    /** For EXPLAIN: whether a table side, as it is now, would be small. It reads no more of it than that takes. */
    public static boolean wouldBeSmall(Plan table, FiniteRows rows) {
        long limit = smallTableBytes(rows.settings().get());
        return limit > 0 && TableSnapshot.wouldBeUnder(limit, rows.of(table));
    }

    /** Reads the tables as they are now, in place of any earlier snapshots. */
    void takeSnapshots(JobPlan plan) {
        List<Plan> tables = plan.snapshots();
        for (int position = 0; position < tables.size(); position++) {
            TableSnapshot snapshot = snapshot(position, tables.get(position));
            try {
                snapshot.write(rows.of(tables.get(position)));
            } catch (IOException e) {
                throw FlinkFailures.explain("cannot write the snapshot of a joined table to " + snapshot.file(), e);
            }
        }
    }

    @Override
    public TableSnapshot snapshot(int position, Plan table) {
        return new TableSnapshot(directory + "/table-" + position, table.types(), submission);
    }

    @Override
    public boolean isSmall(TableSnapshot snapshot) {
        try {
            return snapshot.bytes() < smallTableBytes(rows.settings().get());
        } catch (IOException e) {
            throw snapshot.unreadable(e);
        }
    }

    @Override
    public LookupTable lookup(Plan.TableScan scan) {
        Settings settings = rows.settings().get();
        return rows.data()
                .lookupOfStandIn(scan.table(), scan.columns(), settings)
                .orElseGet(() -> new LookupTable(
                        rows.data().forReading(scan.table(), settings).lookup(scan.columns()),
                        settings.get(SettingKeys.LOOKUP_BATCH).orElse(KEYS_PER_REQUEST),
                        settings.get(SettingKeys.LOOKUP_CACHE)
                                .flatMap(cache -> cache)
                                .orElse(null)));
    }

    private static long smallTableBytes(Settings settings) {
        return settings.get(SettingKeys.AUTOMATIC_MAP_JOIN).orElse(true)
                ? settings.get(SettingKeys.SMALL_TABLE_BYTES).orElse(SMALL_TABLE_BYTES)
                : 0;
    }
}
