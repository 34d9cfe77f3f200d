package dev.caravan.hcl.go;

/**
 * This exception says that a text cannot be read as what it was given for. Each language reports this as a mistake of
 * its own.
 */
public final class MalformedTextException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MalformedTextException(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
