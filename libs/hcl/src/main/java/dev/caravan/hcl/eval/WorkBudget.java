package dev.caravan.hcl.eval;

import dev.caravan.hcl.diagnostic.HclLimits;
import dev.caravan.hcl.value.ValueWeights;

/** A work budget limits one file's evaluation. Whatever takes time or memory pays first, in units of weight. */
public final class WorkBudget {
    /** This is the price of evaluating one node. */
    public static final int STEP = 40;

    private long left = HclLimits.WORK;

    public void spend(long units) {
        left -= units;
        if (units < 0 || left < 0) {
            left = -1;
            throw new HclLimits.Exceeded(
                    "evaluating this takes too much work: the limit is about " + HclLimits.WORK / STEP / 1_000_000
                            + " million steps, or " + (HclLimits.WORK >> 20) + " MiB of values");
        }
    }

    /** Pays for text that is about to be made. */
    public void spendOnText(long characters) {
        ValueWeights.check(ValueWeights.ofText(Math.min(characters, Integer.MAX_VALUE)), 0);
        spend(ValueWeights.ofText(characters));
    }
}
