package dev.caravan.model.format;

/** This exception says that a process met a format newer than any that it knows. The message is for the user. */
public final class TooOld extends RuntimeException {
    /** The HTTP status with which job-api refuses a service that is too old. */
    public static final int STATUS = 426;

    private static final long serialVersionUID = 1;

    /** @param holder what is in the newer format, such as "the cluster" */
    public TooOld(String process, int known, String holder, int needed) {
        super(
                "%s is too old: it knows formats up to %d, and %s is at format %d; upgrade it"
                        .formatted(process, known, holder, needed),
                null,
                false,
                false);
    }
}
