package dev.caravan.hcl.value;

import dev.caravan.hcl.diagnostic.HclLimits;

/** This class checks a value's full size as it is made, since sharing lets a short file describe a huge one. */
public final class ValueWeights {
    /** This is the cost of a collection, and of each place in one. */
    public static final int SLOT = 16;

    private ValueWeights() {}

    public static long ofText(long characters) {
        return SLOT + 2 * characters;
    }

    public static void check(long weight, int depth) {
        if (weight > HclLimits.VALUE_WEIGHT) {
            throw new HclLimits.Exceeded(
                    "this value is too large: the limit is " + (HclLimits.VALUE_WEIGHT >> 20) + " MiB");
        }
        if (depth > HclLimits.NESTING) {
            throw new HclLimits.Exceeded(
                    "this value is nested too deeply: the limit is " + HclLimits.NESTING + " levels");
        }
    }
}
