package dev.caravan.template.value;

/** This is a rendering error before the evaluator adds its place. It may name types and keys, but never a value. */
public final class GoValueException extends RuntimeException {
    public GoValueException(String problem) {
        super(problem, null, false, false);
    }

    public String problem() {
        return String.valueOf(getMessage());
    }
}
