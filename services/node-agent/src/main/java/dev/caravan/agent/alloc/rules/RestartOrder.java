package dev.caravan.agent.alloc.rules;

/**
 * A restart order says why a running task is to restart.
 *
 * @param counted whether it spends one of the restart policy's attempts
 */
public record RestartOrder(String reason, boolean counted) {
    public static final RestartOrder OF_ALL = new RestartOrder("User requested all tasks to restart", false);
}
