package dev.caravan.agent.feature;

/** A feature cannot do its part. It becomes a task event, so the message must hold no secret. */
public final class HookFailure extends Exception {
    private static final long serialVersionUID = 1;

    private final String eventType;
    private final boolean lasting;

    private HookFailure(String eventType, String message, boolean lasting) {
        super(message);
        this.eventType = eventType;
        this.lasting = lasting;
    }

    /** The task fails, whatever its restart policy says. */
    public static HookFailure lasting(String eventType, String message) {
        return new HookFailure(eventType, message, true);
    }

    /** The restart policy decides whether there is another try. */
    public static HookFailure passing(String eventType, String message) {
        return new HookFailure(eventType, message, false);
    }

    public String eventType() {
        return eventType;
    }

    public boolean isPermanent() {
        return lasting;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
