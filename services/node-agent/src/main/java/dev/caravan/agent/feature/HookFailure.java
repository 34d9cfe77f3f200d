package dev.caravan.agent.feature;

/**
 * A hook failure says that a feature cannot do its part. It becomes a task event, so its message must hold no secret.
 */
public final class HookFailure extends Exception {
    private static final long serialVersionUID = 1;

    private final String eventType;
    private final boolean permanent;

    private HookFailure(String eventType, String message, boolean permanent) {
        super(message);
        this.eventType = eventType;
        this.permanent = permanent;
    }

    /** The task fails, whatever its restart policy says. */
    public static HookFailure permanent(String eventType, String message) {
        return new HookFailure(eventType, message, true);
    }

    /** The restart policy decides whether there is another try. */
    public static HookFailure retryable(String eventType, String message) {
        return new HookFailure(eventType, message, false);
    }

    public String eventType() {
        return eventType;
    }

    public boolean isPermanent() {
        return permanent;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
