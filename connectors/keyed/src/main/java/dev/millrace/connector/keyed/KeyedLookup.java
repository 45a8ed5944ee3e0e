package dev.millrace.connector.keyed;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.type.DataType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Finds rows by key. A value that cannot be a key has no row, and the store is not asked for it. */
record KeyedLookup(KeyedStore.Address address, List<DataType> types, List<Integer> columns, Patience patience)
        implements Lookup {
    @Override
    public Client connect() throws IOException {
        PatientStore store = new PatientStore(address, patience);
        return new Client() {
            @Override
            public Found find(Batch keys) throws IOException {
                return findIn(store, Keys.canonical(keys.column(0)));
            }

            @Override
            public void close() throws IOException {
                store.close();
            }
        };
    }

    private Found findIn(PatientStore store, Vector keys) throws IOException {
        int[] asked = Keys.possible(types.get(0), keys);
        int[] rowOfKey = new int[keys.size()];
        Arrays.fill(rowOfKey, Found.MISSING);
        if (asked.length == 0) {
            return new Found(Batch.ofRows(types, List.of()).select(columns), rowOfKey);
        }
        Vector possible = asked.length == keys.size() ? keys : keys.gather(asked, asked.length);
        Found found = store.ask(open -> open.get(possible, columns));
        for (int index = 0; index < asked.length; index++) {
            rowOfKey[asked[index]] = found.rowOfKey()[index];
        }
        return new Found(found.rows(), rowOfKey);
    }
}
