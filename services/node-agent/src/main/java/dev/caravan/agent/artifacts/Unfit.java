package dev.caravan.agent.artifacts;

import java.io.IOException;

/** Trying again at once is of no use. */
final class Unfit extends IOException {
    private static final long serialVersionUID = 1;

    private final boolean lasting;

    private Unfit(String message, boolean lasting) {
        super(message);
        this.lasting = lasting;
    }

    /** The job or the node's limits must change. */
    static Unfit job(String message) {
        return new Unfit(message, true);
    }

    /** The server may have something else later. */
    static Unfit answer(String message) {
        return new Unfit(message, false);
    }

    boolean isPermanent() {
        return lasting;
    }
}
