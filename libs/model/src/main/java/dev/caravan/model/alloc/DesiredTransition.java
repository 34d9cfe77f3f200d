package dev.caravan.model.alloc;

/** A desired transition holds an operator's wishes for an allocation. */
public record DesiredTransition(boolean migrate, boolean forceReschedule, boolean noShutdownDelay) {
    public static final DesiredTransition NONE = new DesiredTransition(false, false, false);
    public static final DesiredTransition MIGRATE = new DesiredTransition(true, false, false);
}
