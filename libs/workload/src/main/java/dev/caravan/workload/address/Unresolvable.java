package dev.caravan.workload.address;

/**
 * This exception says that a service or a check cannot be registered truthfully on its node. The message names the
 * setting to change.
 */
public final class Unresolvable extends Exception {
    private static final long serialVersionUID = 1;

    private final String reason;

    public Unresolvable(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
