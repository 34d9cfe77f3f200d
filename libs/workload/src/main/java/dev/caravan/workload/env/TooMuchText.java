package dev.caravan.workload.env;

/** This exception says that references would make more text than is allowed, as a few that nest soon do. */
public final class TooMuchText extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooMuchText() {
        super(
                "the texts with ${...} in them pass the limit of " + (TextAllowance.CHARACTERS >> 10)
                        + " KiB once their variables are filled in",
                null,
                false,
                false);
    }
}
