package dev.caravan.cli.failure;

/**
 * A command failure is an error that the user can act on. It is printed without a stack trace, so its message names
 * cause and remedy.
 */
public class CommandFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CommandFailure(String message) {
        super(message);
    }

    public CommandFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
