package dev.caravan.template.value;

import dev.caravan.template.diagnostic.TemplateLimits;

/** A render budget is the work left to a rendering. A step stands for about 16 bytes, so it bounds memory too. */
public final class RenderBudget {
    private static final int BYTES_A_STEP = 16;
    private static final int STEPS_AN_ELEMENT = 4;

    /** This is the most that one rendering may spend, in bytes. */
    public static final long FULL = (long) TemplateLimits.STEPS * BYTES_A_STEP;

    private final long given;
    private long left;

    public RenderBudget() {
        this(FULL);
    }

    /** A caller that gives less than {@link #FULL} must ask {@link #isSpent} afterwards, and word the failure itself. */
    public RenderBudget(long bytes) {
        given = Math.min(bytes, FULL);
        left = given;
    }

    public long spentBytes() {
        return given - Math.max(0, left);
    }

    public void steps(long count) {
        bytes(Math.min(count, Integer.MAX_VALUE) * BYTES_A_STEP);
    }

    /** Pays for the elements of a new list or map. */
    public void elements(long count) {
        steps(Math.min(count, Integer.MAX_VALUE) * STEPS_AN_ELEMENT);
    }

    public void bytes(long count) {
        left -= count;
        if (left < 0) {
            throw new GoValueException(
                    "the template does too much work: the limit is " + TemplateLimits.STEPS + " steps");
        }
    }

    /** Pays for one value met on a walk. A map can be made to hold itself, which ends here too. */
    public void visit(int depth) {
        steps(STEPS_AN_ELEMENT);
        if (depth > TemplateLimits.NESTING) {
            throw new GoValueException("a value is nested more than " + TemplateLimits.NESTING + " levels deep");
        }
    }

    public boolean isSpent() {
        return left < 0;
    }
}
