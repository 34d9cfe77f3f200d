package dev.caravan.scheduler.planning;

/** These texts say why allocations are stopped, in the words that Nomad's users and their scripts know. */
final class StopReasons {
    /** The description begins so, job-api's too, when the slot itself is no longer wanted. */
    static final String GIVEN_UP = "alloc not needed";

    static final String NOT_NEEDED = GIVEN_UP + " due to job update";
    static final String UPDATING = "alloc is being updated due to job update";
    static final String MIGRATING = "alloc is being migrated";
    static final String DRAIN_DEADLINE = MIGRATING + ": the drain's deadline has passed";
    static final String DRAINED_LAST = "alloc is being stopped since the rest of its node has been drained";
    static final String DRAIN_CANCELED = "alloc is being stopped since the drain was canceled, and the original stays";
    static final String ORIGINAL_KEPT = "alloc is being stopped since the original has reconnected";
    static final String REPLACEMENT_KEPT =
            "alloc is being stopped since it has reconnected, and its replacement is kept";
    static final String LOST = "alloc is lost since its node is down";
    static final String RESCHEDULED = "alloc was rescheduled because it failed";
    static final String CANARY_ENDED = "canary not needed since its deployment ended without promotion";

    private StopReasons() {}
}
