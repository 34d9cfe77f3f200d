package dev.caravan.api.store;

/** This exception says that a sound request cannot be served here and now. It is worth repeating. */
public final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unavailable(String message) {
        super(message, null, false, false);
    }

    public static Unavailable database() {
        return new Unavailable("PostgreSQL is not available");
    }
}
