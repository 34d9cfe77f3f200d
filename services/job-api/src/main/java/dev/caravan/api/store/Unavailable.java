package dev.caravan.api.store;

/** This exception says that a sound request cannot be served here and now. It is worth repeating. */
public final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean ofDatabase;

    public Unavailable(String message) {
        this(message, false);
    }

    private Unavailable(String message, boolean ofDatabase) {
        super(message, null, false, false);
        this.ofDatabase = ofDatabase;
    }

    public static Unavailable database() {
        return new Unavailable("PostgreSQL is not available", true);
    }

    public static Unavailable database(DatabaseFault fault) {
        return new Unavailable(fault.text(), true);
    }

    /** Whether the cause lies with PostgreSQL, and not with job-api. */
    public boolean isOfDatabase() {
        return ofDatabase;
    }

    /** The same cause, with what follows from it. */
    public Unavailable and(String consequence) {
        return new Unavailable(getMessage() + consequence, ofDatabase);
    }
}
