package dev.caravan.jobspec.draft;

import java.math.BigDecimal;

/** Free values are those of a driver's configuration and of other maps that the model does not describe. */
public final class FreeValues {
    public static final int MAX_DEPTH = 32;

    private static final int LONG_DIGITS = 18;

    private FreeValues() {}

    /** The type that Jackson reads such a number as, so that a stored job equals the one that was submitted. */
    public static Number number(BigDecimal value) {
        BigDecimal plain = value.stripTrailingZeros();
        if (plain.scale() <= 0 && plain.precision() - (long) plain.scale() <= LONG_DIGITS + 1) {
            var whole = plain.toBigInteger();
            if (whole.bitLength() < Integer.SIZE) {
                return whole.intValue();
            } else if (whole.bitLength() < Long.SIZE) {
                return whole.longValue();
            }
        }
        return value.doubleValue();
    }
}
