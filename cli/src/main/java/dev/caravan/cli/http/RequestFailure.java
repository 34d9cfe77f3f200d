package dev.caravan.cli.http;

import dev.caravan.cli.failure.CommandFailure;

/** A request failure means that a server refused a request, or gave no answer. */
public final class RequestFailure extends CommandFailure {
    public static final int NO_ANSWER = 0;

    private static final long serialVersionUID = 1L;

    private final int status;

    RequestFailure(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }

    /** Returns whether asking again later may succeed. */
    public boolean isTransient() {
        return status == NO_ANSWER || status == 429 || status >= 500;
    }
}
