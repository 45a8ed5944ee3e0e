package dev.millrace.operator.join;

import dev.millrace.core.batch.Batch;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.key.KeyWords;
import dev.millrace.operator.window.CrowdedKey;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;

/** Joins a key with more rows than fit in memory: each block of its left rows meets each block of its right ones. */
final class BlockJoiner {
    private final WindowJoin join;
    private final Matcher matcher;
    private final KeyWords scratch = new KeyWords();

    BlockJoiner(WindowJoin join, EvaluationContext context) {
        this.join = join;
        matcher = new Matcher(join, context);
    }

    void fire(CrowdedKey key, long window, Consumer<Batch> results) {
        // By block. They take a bit for each row.
        Map<Integer, BitSet> matchedRights = new HashMap<>();
        for (Batch lefts : key.blocks(0, window)) {
            JoinIndex alone = index(0, lefts, window);
            Iterator<Batch> rights = key.blocks(1, window).iterator();
            for (int block = 0; needsPartners(alone.left) && rights.hasNext(); block++) {
                JoinIndex both = index(0, lefts, window);
                both.add(1, rights.next(), window);
                matcher.yieldPairs(both, window, results);
                alone.left.matched.or(both.left.matched);
                matchedRights.computeIfAbsent(block, unused -> new BitSet()).or(both.right.matched);
            }
            matcher.yieldLeft(alone, results);
        }
        if (matcher.keepsRight()) {
            int block = 0;
            for (Batch rights : key.blocks(1, window)) {
                JoinIndex alone = index(1, rights, window);
                alone.right.matched.or(matchedRights.getOrDefault(block++, new BitSet()));
                matcher.yieldRight(alone, results);
            }
        }
    }

    /** NULL is the likeliest key to be crowded, and matches nothing. */
    private boolean needsPartners(JoinSide left) {
        return left.keyedRows() > (join.kind().yieldsPairs() ? 0 : left.matched.cardinality());
    }

    private JoinIndex index(int port, Batch rows, long window) {
        JoinIndex index = new JoinIndex(join, scratch, 0);
        index.add(port, rows, window);
        return index;
    }
}
