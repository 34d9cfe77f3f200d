package dev.caravan.agent.background;

import java.io.IOException;

/** A blocking action is work that may wait for I/O, fail with it, or be interrupted. */
public interface BlockingAction {
    void run() throws IOException, InterruptedException;
}
