package dev.caravan.hcl.go;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** This class writes numbers that are not negative, as Go's formats do. */
public final class GoDecimals {
    private GoDecimals() {}

    /** Writes as {@code %g} does. A precision below zero keeps every digit. */
    public static String general(BigDecimal exact, int precision) {
        int digits = precision < 0 ? exact.precision() : Math.max(1, precision);
        BigDecimal rounded = round(exact, digits).stripTrailingZeros();
        int exponent = exponent(rounded);
        boolean plain = exponent >= -4 && exponent < (precision < 0 ? 6 : digits);
        return plain ? rounded.toPlainString() : scientific(rounded, rounded.precision() - 1);
    }

    /** Writes as {@code %e} does. */
    public static String scientific(BigDecimal exact, int decimals) {
        BigDecimal rounded = round(exact, decimals + 1);
        int exponent = exponent(rounded);
        return rounded.movePointLeft(exponent)
                        .setScale(decimals, RoundingMode.HALF_EVEN)
                        .toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private static BigDecimal round(BigDecimal exact, int digits) {
        return exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    private static int exponent(BigDecimal value) {
        return value.signum() == 0 ? 0 : value.precision() - value.scale() - 1;
    }
}
