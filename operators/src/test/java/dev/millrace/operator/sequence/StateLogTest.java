package dev.millrace.operator.sequence;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateLogTest {
    private static final int KEYS = 100;

    @ParameterizedTest
    @ValueSource(ints = {10, 5_000, 700_000})
    void aRestoreFilesEachKeysLatestStateAndLeavesNothingElse(int largestState) {
        HeapStores stores = new HeapStores();
        SequenceHost host = new SequenceHost(stores, stores, 0, 1, false, false, () -> 0, SequenceHost.CHUNK_BYTES);
        Random random = new Random(largestState);
        byte[][] latest = new byte[KEYS][];
        StateLog log = new StateLog(host, 0);
        for (int step = 0; step < 3 * KEYS; step++) {
            byte key = (byte) random.nextInt(KEYS);
            if (random.nextInt(4) == 0) {
                latest[key] = null;
                log.cancel(new byte[] {key});
            } else {
                latest[key] = new byte[1 + random.nextInt(largestState)];
                random.nextBytes(latest[key]);
                log.add(new byte[] {key}, latest[key], latest[key].length);
            }
        }
        log.save();

        new StateLog(host, 0).restore(log.bytes());
        for (byte key = 0; key < KEYS; key++) {
            assertThat(stores.get(0, new byte[] {key})).isEqualTo(latest[key]);
            stores.remove(0, new byte[] {key});
        }
        assertThat(stores.entries()).isZero();
    }
}
