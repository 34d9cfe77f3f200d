package dev.caravan.agent.feature;

import java.io.IOException;

/**
 * A hook is a feature's part in one allocation or one task. Preparing and resuming run on a thread of their own and may
 * block for as long as they need: a stop interrupts them. An {@link IOException} counts as a retryable "Setup Failure".
 */
public interface Hook {
    enum CloseReason {
        /**
         * The task or allocation has ended, so the hook gives everything up. A new agent may say so again, to a hook
         * that it has not prepared.
         */
        FOR_GOOD,
        /** The tasks go on, so the hook stops its threads and watches, and revokes nothing. */
        AGENT_STOPPING
    }

    /**
     * For a task, runs before each of its starts. For an allocation, runs once its folders and network exist and before
     * any task, and any failure fails the allocation.
     */
    default void prepare() throws HookFailure, IOException, InterruptedException {}

    /**
     * Runs in place of {@link #prepare} when a new agent has adopted what an earlier one prepared. For a task, that is
     * beside its running process: a retryable failure is tried again, and the run's end interrupts it. For an
     * allocation it is before the tasks are adopted, so it must wait for nothing beyond this machine, and a failure
     * only gives an event.
     */
    default void resume() throws HookFailure, IOException, InterruptedException {}

    /** This method may be called without any preparing, and must return within a few seconds. */
    default void close(CloseReason why) {}
}
