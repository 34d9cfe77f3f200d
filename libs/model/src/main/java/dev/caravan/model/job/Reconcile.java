package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** The setting {@code reconcile} says which allocation stays when a lost node returns after its work was replaced. */
public enum Reconcile implements Spelled {
    BEST_SCORE,
    KEEP_ORIGINAL,
    KEEP_REPLACEMENT,
    LONGEST_RUNNING;

    @Override
    public String toString() {
        return text();
    }
}
