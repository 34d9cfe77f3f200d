package dev.caravan.cli.failure;

/** A command failure is printed without a stack trace, so its message names the cause and the remedy. */
public class CommandFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CommandFailure(String message) {
        super(message);
    }

    public CommandFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
