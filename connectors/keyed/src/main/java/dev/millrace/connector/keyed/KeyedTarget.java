package dev.millrace.connector.keyed;

import dev.millrace.core.connect.FlushPolicy;
import dev.millrace.core.connect.Target;
import dev.millrace.core.type.Column;
import java.io.IOException;
import java.util.List;

/**
 * Writes rows by key. Writing a row again after a restart changes nothing, so its writers keep no state.
 *
 * @param assigned the columns that an UPDATE sets, or none to replace whole rows
 */
record KeyedTarget(KeyedStore.Address address, Column key, FlushPolicy flush, Patience patience, List<Integer> assigned)
        implements Target {
    @Override
    public KeyedWriter open(Context context) throws IOException {
        return new KeyedWriter(new PatientStore(address, patience), key, flush, assigned);
    }
}
