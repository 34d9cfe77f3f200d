package dev.caravan.agent.artifacts;

import java.io.IOException;

/** An artifact failure is one that trying again at once cannot mend. */
final class ArtifactFailure extends IOException {
    private static final long serialVersionUID = 1;

    private final boolean permanent;

    private ArtifactFailure(String message, boolean permanent) {
        super(message);
        this.permanent = permanent;
    }

    /** The job or the node's limits must change. */
    static ArtifactFailure permanent(String message) {
        return new ArtifactFailure(message, true);
    }

    /** The server may have something else later. */
    static ArtifactFailure retryable(String message) {
        return new ArtifactFailure(message, false);
    }

    boolean isPermanent() {
        return permanent;
    }
}
