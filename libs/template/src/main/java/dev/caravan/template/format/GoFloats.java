package dev.caravan.template.format;

import dev.caravan.hcl.go.GoDecimals;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** This class writes floats as Go's strconv does. A negative precision gives the shortest form that reads back. */
public final class GoFloats {
    private GoFloats() {}

    /** @param verb one of e, f and g */
    public static String format(double value, char verb, int precision) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
        }
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        BigDecimal exact = precision < 0
                ? BigDecimal.valueOf(Math.abs(value)).stripTrailingZeros()
                : new BigDecimal(Math.abs(value));
        return sign
                + switch (verb) {
                    case 'e' -> GoDecimals.scientific(exact, precision < 0 ? exact.precision() - 1 : precision);
                    case 'f' ->
                        (precision < 0 ? exact : exact.setScale(precision, RoundingMode.HALF_EVEN)).toPlainString();
                    default -> GoDecimals.general(exact, precision);
                };
    }
}
