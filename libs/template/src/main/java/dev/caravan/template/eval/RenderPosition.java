package dev.caravan.template.eval;

import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.function.UnansweredQueryException;
import dev.caravan.template.value.GoValueException;

/** The render position is where the evaluator stands, so that an error from any depth can be given its place. */
final class RenderPosition {
    private final boolean stateful;
    private int offset;
    private int depth;

    /** @param stateful whether a part that is left out could have changed what comes after it */
    RenderPosition(boolean stateful, int depth) {
        this.stateful = stateful;
        this.depth = depth;
    }

    int offset() {
        return offset;
    }

    int depth() {
        return depth;
    }

    void at(int place) {
        offset = place;
    }

    void enter() {
        if (++depth > TemplateLimits.DEPTH) {
            throw new GoValueException("templates and blocks are more than " + TemplateLimits.DEPTH + " levels deep");
        }
    }

    void leave() {
        depth--;
    }

    /**
     * A part is left out for want of an answer. The rest is still run to gather its queries, so that they are fetched
     * together; but not if it might then ask the wrong ones, since a query can write to Vault.
     */
    void skip() {
        if (stateful) {
            throw new UnansweredQueryException();
        }
    }
}
