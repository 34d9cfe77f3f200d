package dev.caravan.ledger.state;

/** A refusal is a ledger rule's no. The message is for the user. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        INVALID,
        NOT_FOUND,
        FORBIDDEN,
        CONFLICT,
        /** The node that asks was revoked. */
        REVOKED,
        /** The job is not at the index that the request expected. */
        MOVED
    }

    private final Reason reason;

    public Refusal(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public static Refusal invalid(String message) {
        return new Refusal(Reason.INVALID, message);
    }

    /** @param what such as {@code job}; Nomad's clients look for the words "not found" */
    public static Refusal notFound(String what) {
        return new Refusal(Reason.NOT_FOUND, what + " not found");
    }

    public Reason reason() {
        return reason;
    }
}
