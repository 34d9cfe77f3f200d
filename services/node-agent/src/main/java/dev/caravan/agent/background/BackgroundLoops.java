package dev.caravan.agent.background;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Background loops repeat their work for as long as the agent runs, through any failure. */
public final class BackgroundLoops implements AutoCloseable {

    private static final System.Logger LOG = System.getLogger(BackgroundLoops.class.getName());
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final List<BackgroundThread> threads = new CopyOnWriteArrayList<>();

    public void repeat(String name, BlockingAction iteration) {
        var thread = new BackgroundThread();
        threads.add(thread);
        thread.start(name, () -> run(name, iteration));
    }

    @Override
    public void close() {
        threads.forEach(BackgroundThread::stop);
    }

    private static void run(String name, BlockingAction iteration) throws InterruptedException {
        for (String complaint = ""; ; ) {
            try {
                iteration.run();
                complaint = "";
            } catch (IOException | RuntimeException e) {
                if (!complaint.equals(e.toString()) && !Thread.currentThread().isInterrupted()) {
                    complaint = e.toString();
                    LOG.log(Level.WARNING, "The agent's " + name + " met trouble, and will try again: " + complaint);
                }
                Thread.sleep(PAUSE_AFTER_FAILURE);
            }
        }
    }
}
