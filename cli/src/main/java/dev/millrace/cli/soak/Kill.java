package dev.millrace.cli.soak;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * When one run is killed. A moment is tied to what the run is doing, so a seed means much the same on any machine.
 *
 * @param job the job whose submission or checkpoint is waited for
 * @param delayMillis a further wait
 */
record Kill(int parallelism, Moment moment, int job, int delayMillis) {
    private static final int MOST_PARALLELISM = 3;

    /** The last four come after every job has completed a checkpoint. */
    enum Moment {
        START_UP("during start-up", 3000),
        RESTORE("while jobs were being restored", 300),
        CHECKPOINT("as a checkpoint began", 10),
        COMMIT("as a checkpoint completed", 1),
        RUNNING("while running", 3000),
        STOP("during a clean stop", 500);

        private final String description;
        private final int delayBoundMillis;

        Moment(String description, int delayBoundMillis) {
            this.description = description;
            this.delayBoundMillis = delayBoundMillis;
        }
    }

    /** Each six kills in turn have every moment once. */
    static List<Kill> plan(int count, long seed) {
        Random random = new Random(seed);
        List<Moment> moments = Arrays.asList(Moment.values());
        List<Kill> kills = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (i % moments.size() == 0) {
                Collections.shuffle(moments, random);
            }
            Moment moment = moments.get(i % moments.size());
            kills.add(new Kill(
                    1 + random.nextInt(MOST_PARALLELISM),
                    moment,
                    random.nextInt(SoakJob.values().length),
                    random.nextInt(moment.delayBoundMillis)));
        }
        return kills;
    }

    /** Returns when the run is to be killed. */
    void await(Run run) throws InterruptedException {
        if (moment == Moment.RESTORE) {
            run.awaitSubmissions(job + 1);
        } else if (moment != Moment.START_UP) {
            run.awaitProgress();
        }
        if (moment == Moment.CHECKPOINT || moment == Moment.COMMIT) {
            run.awaitCheckpoint(job, moment == Moment.COMMIT);
        }
        if (moment == Moment.STOP) {
            run.askToStop();
        }
        Thread.sleep(delayMillis);
        if (moment != Moment.STOP) {
            run.requireAlive();
        }
    }

    String describe() {
        return moment.description + ", at parallelism " + parallelism;
    }
}
