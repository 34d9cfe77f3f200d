package dev.caravan.agent.background;

import org.jspecify.annotations.Nullable;

/** A background thread runs work until it is stopped. It starts at most once, and never after it was stopped. */
public final class BackgroundThread {
    public interface Work {
        void run() throws InterruptedException;
    }

    private @Nullable Thread thread;
    private boolean stopped;

    /** Starts a virtual thread that ends quietly when it is interrupted. */
    public static Thread spawn(String name, Work work) {
        return Thread.ofVirtual().name(name).start(() -> {
            try {
                work.run();
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
            }
        });
    }

    public synchronized void start(String name, Work work) {
        if (thread == null && !stopped) {
            thread = spawn(name, work);
        }
    }

    public synchronized void stop() {
        stopped = true;
        if (thread != null) {
            thread.interrupt();
        }
    }
}
