package dev.caravan.hcl.value;

/** This exception says that a value does not suit its use. The message gives the cause; the catcher knows the place. */
public final class ValueException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ValueException(String message) {
        super(message, null, false, false);
    }

    static ValueException required(String wanted, Value given) {
        return new ValueException(wanted + " is required, but this is " + given.describe());
    }

    public String reason() {
        return String.valueOf(getMessage());
    }

    /** Returns the same cause, said of a part of something larger. */
    public ValueException within(String part) {
        return new ValueException(part + ": " + reason());
    }
}
