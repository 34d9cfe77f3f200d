package dev.caravan.hcl.go;

/** This exception says that a text is not in the expected format. Each language turns it into its own error. */
public final class MalformedTextException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MalformedTextException(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
