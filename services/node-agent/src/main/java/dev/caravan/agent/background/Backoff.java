package dev.caravan.agent.background;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** A backoff gives pauses that grow during an outage, with jitter so that a node's tasks do not all retry at once. */
public final class Backoff {
    public interface Attempt<T> {
        T run() throws IOException, InterruptedException;
    }

    private static final long FIRST_MILLIS = 250;
    private static final long LONGEST_MILLIS = 8000;

    private long millis = FIRST_MILLIS;

    /** Tries until the attempt works, and reports each new reason for its failure. */
    public static <T> T retry(Attempt<T> attempt, Consumer<String> onFailure) throws InterruptedException {
        var backoff = new Backoff();
        for (String told = ""; ; Thread.sleep(backoff.next())) {
            try {
                return attempt.run();
            } catch (IOException e) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                if (!reason(e).equals(told)) {
                    told = reason(e);
                    onFailure.accept(told);
                }
            }
        }
    }

    /** The JDK gives a refused connection no message. */
    public static String reason(IOException e) {
        return e.getMessage() == null ? "the connection failed" : e.getMessage();
    }

    public Duration next() {
        long pause = ThreadLocalRandom.current().nextLong(millis * 3 / 4, millis);
        millis = Math.min(millis * 2, LONGEST_MILLIS);
        return Duration.ofMillis(pause);
    }
}
