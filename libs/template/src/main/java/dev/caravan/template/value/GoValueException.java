package dev.caravan.template.value;

/**
 * This exception is a mistake in a rendering, to which the evaluator adds the place. It may name types and keys, but
 * never a value.
 */
public final class GoValueException extends RuntimeException {
    public GoValueException(String problem) {
        super(problem, null, false, false);
    }

    public String problem() {
        return String.valueOf(getMessage());
    }
}
