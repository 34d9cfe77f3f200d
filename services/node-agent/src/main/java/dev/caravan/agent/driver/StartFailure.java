package dev.caravan.agent.driver;

/**
 * A start failure says why a task could not be started. The message becomes a task event, so it must hold no secret.
 */
public final class StartFailure extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean permanent;

    private StartFailure(String message, boolean permanent) {
        super(message);
        this.permanent = permanent;
    }

    /** The job or the node's settings must change, so a restart is of no use. */
    public static StartFailure permanent(String message) {
        return new StartFailure(message, true);
    }

    /** Another try may succeed. */
    public static StartFailure retryable(String message) {
        return new StartFailure(message, false);
    }

    public boolean isPermanent() {
        return permanent;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
