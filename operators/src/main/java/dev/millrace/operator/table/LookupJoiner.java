package dev.millrace.operator.table;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.connect.FoundRows;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.thread.Daemons;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.key.KeyTable;
import dev.millrace.operator.key.KeyWords;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.Stamp;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * Joins a stream to the current rows of a table that finds them by key.
 *
 * <p>A <em>round</em> is some batches whose distinct keys are asked for together. It starts as soon as fewer than
 * {@link #ROUNDS} are under way, so rows gather only while the table is busy. Rounds are passed on in the order in which
 * they started. All are passed on before progress or a barrier is, so a checkpoint needs nothing from here.
 */
public final class LookupJoiner implements RowSink, Closeable {
    private static final int ROUNDS = 4;
    private static final int REQUESTS_IN_FLIGHT = 4;

    private record Part(Stamp stamp, Batch rows, int[] keyIds) {}

    private record Request(int[] keyIds, CompletableFuture<Lookup.Found> answer) {}

    private record Round(List<Part> parts, int keys, List<Request> requests, CompletableFuture<Void> answered) {}

    private final TableJoin join;
    private final int keysPerRequest;
    private final Executor mailbox;
    private final Pairing pairing;
    private final RowSink output;
    private final Lookup.Client client;
    private final ExecutorService requesters;
    private final KeyWords scratch = new KeyWords();
    private final Deque<Round> underWay = new ArrayDeque<>();
    private List<Part> gathered = new ArrayList<>();
    private KeyTable gatheredKeys;
    private int gatheredRows;

    /** {@code mailbox} runs an action in the thread that calls this joiner, between its calls. */
    public LookupJoiner(
            TableJoin join, LookupTable table, Executor mailbox, EvaluationContext context, RowSink output) {
        this.join = join;
        this.keysPerRequest = table.keysPerRequest();
        this.mailbox = mailbox;
        this.pairing = new Pairing(join, context, output);
        this.output = output;
        gatheredKeys = new KeyTable(join.streamKeys().size(), 0);
        try {
            Lookup.Client direct = table.lookup().connect();
            client = table.cache() == null
                    ? direct
                    : new CachingClient(direct, table.cache(), join.tableTypes(), context.clock());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        requesters = Executors.newFixedThreadPool(REQUESTS_IN_FLIGHT, Daemons.named("lookup"));
    }

    @Override
    public void accept(Stamp stamp, Batch rows) {
        gathered.add(new Part(stamp, rows, gatheredKeys.idsOf(rows.select(join.streamKeys()), scratch)));
        gatheredRows += rows.size();
        boolean full = gatheredKeys.size() >= keysPerRequest || gatheredRows >= Batch.PREFERRED_SIZE;
        if (full && underWay.size() == ROUNDS) {
            passOn(underWay.remove());
        }
        moveOn();
    }

    @Override
    public void release(long watermark) {
        while (!underWay.isEmpty()) {
            passOn(underWay.remove());
            moveOn();
        }
        output.release(watermark);
    }

    @Override
    public void close() throws IOException {
        requesters.shutdownNow();
        client.close();
    }

    /** Does all that needs no waiting. Afterwards rows are gathered only if some round is under way. */
    private void moveOn() {
        while (!underWay.isEmpty() && underWay.element().answered().isDone()) {
            passOn(underWay.remove());
        }
        if (!gathered.isEmpty() && underWay.size() < ROUNDS) {
            startRound();
        }
    }

    private void startRound() {
        int keyCount = gatheredKeys.size();
        Batch keys = gatheredKeys.keys(RowNumbers.range(0, keyCount), keyCount);
        int[] wanted =
                IntStream.range(0, keyCount).filter(id -> !hasNull(keys, id)).toArray();
        List<Request> requests = new ArrayList<>();
        int count;
        for (int start = 0; start < wanted.length; start += count) {
            count = Math.min(keysPerRequest, wanted.length - start);
            int[] ids = Arrays.copyOfRange(wanted, start, start + count);
            Batch asked = keys.gather(ids, count);
            requests.add(new Request(ids, CompletableFuture.supplyAsync(() -> find(asked), requesters)));
        }
        CompletableFuture<Void> answered =
                CompletableFuture.allOf(requests.stream().map(Request::answer).toArray(CompletableFuture<?>[]::new));
        underWay.add(new Round(gathered, keyCount, requests, answered));
        gathered = new ArrayList<>();
        gatheredKeys = new KeyTable(join.streamKeys().size(), keyCount);
        gatheredRows = 0;
        // A task that has ended refuses mail, and then nobody wants the answer.
        CompletableFuture<Void> unused = answered.whenComplete((nothing, failure) -> mailbox.execute(this::moveOn));
    }

    private static boolean hasNull(Batch keys, int row) {
        for (int column = 0; column < keys.columns().size(); column++) {
            if (keys.column(column).isNull(row)) {
                return true;
            }
        }
        return false;
    }

    private Lookup.Found find(Batch keys) {
        try {
            return client.find(keys);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for a round's answers, and joins its rows. */
    private void passOn(Round round) {
        FoundRows all = new FoundRows(join.tableTypes(), round.keys());
        round.requests().forEach(request -> all.add(await(request.answer()), request.keyIds()));
        Lookup.Found found = all.found();
        Batch table = join.withPadding(found.rows().columns(), found.rows().size());
        for (Part part : round.parts()) {
            int[] first = new int[part.keyIds().length];
            Arrays.setAll(first, row -> found.rowOfKey()[part.keyIds()[row]]);
            pairing.join(part.stamp(), part.rows(), new Partners(table, first, found.nextRow()));
        }
    }

    private static Lookup.Found await(CompletableFuture<Lookup.Found> answer) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MillraceException(null, "interrupted while waiting for a lookup", null, e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }
}
