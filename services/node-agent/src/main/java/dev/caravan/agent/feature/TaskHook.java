package dev.caravan.agent.feature;

import dev.caravan.agent.driver.Launch;

/** A task hook is a feature's part in one task. */
public interface TaskHook extends Hook {
    /** Changes what the driver is given, after every stage has prepared. It is not called for an adopted run. */
    default Launch adjust(Launch launch) throws HookFailure {
        return launch;
    }

    /** The run that was prepared for has started. This method must not block. */
    default void started() {}

    /** A run has ended, and another may follow. This method must not block. */
    default void exited() {}
}
