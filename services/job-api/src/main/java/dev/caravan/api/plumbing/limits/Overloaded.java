package dev.caravan.api.plumbing.limits;

/** This exception says that a request is over one of the limits, and is worth repeating. */
public final class Overloaded extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** @param what of which there is too much, such as "requests in progress" */
    public Overloaded(String what) {
        super("job-api has too many " + what + " for this caller; try again shortly", null, false, false);
    }
}
