package dev.caravan.template.function;

/** This exception ends a call whose query has no usable answer yet. The render context has noted which query. */
public final class UnansweredQueryException extends RuntimeException {
    public UnansweredQueryException() {
        super(null, null, false, false);
    }
}
