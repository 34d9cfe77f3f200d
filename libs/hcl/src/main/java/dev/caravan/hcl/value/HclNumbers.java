package dev.caravan.hcl.value;

import dev.caravan.hcl.diagnostic.HclLimits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;

/** This class parses and bounds HCL's numbers, which are decimals of about 154 digits. */
public final class HclNumbers {
    public static final MathContext PRECISION = new MathContext(154);

    /** Quotients keep a few digits more, so that {@code 1 / 3 * 3} rounds back to 1. */
    public static final MathContext QUOTIENT = new MathContext(158);

    private HclNumbers() {}

    /** Returns empty unless the text is a decimal number within the limit on digits. */
    public static Optional<BigDecimal> parse(String text) {
        if (text.isEmpty() || text.length() > 2 * HclLimits.DIGITS + 2) {
            return Optional.empty();
        }
        for (int i = 0; i < text.length(); i++) {
            if ("0123456789.eE+-".indexOf(text.charAt(i)) < 0) {
                return Optional.empty();
            }
        }
        try {
            return Optional.of(canonical(new BigDecimal(text)));
        } catch (NumberFormatException | ValueException _) {
            return Optional.empty();
        }
    }

    static BigDecimal canonical(BigDecimal number) {
        if (number.signum() == 0) {
            return BigDecimal.ZERO;
        }
        BigDecimal stripped = number.scale() > 0 ? number.stripTrailingZeros() : number;
        if (stripped.scale() > HclLimits.DIGITS || (long) stripped.precision() - stripped.scale() > HclLimits.DIGITS) {
            throw new ValueException("the number has more than " + HclLimits.DIGITS + " digits");
        }
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }
}
