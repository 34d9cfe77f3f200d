package dev.caravan.agent.templates.watch;

import dev.caravan.template.query.QueryAnswer;

/** A watch update is what a watch has learned: an answer, an outage or a denial. */
sealed interface WatchUpdate {
    record Fresh(QueryAnswer answer) implements WatchUpdate {}

    /** This answer may be older than what a task's files hold. It will do for a task that has none. */
    record Doubtful(QueryAnswer answer) implements WatchUpdate {
        static final String REASON = "the Consul server that answers has no leader";
    }

    /**
     * The source did not answer, so the answer before stands.
     *
     * @param reason fit for a task event
     */
    record Unavailable(String reason) implements WatchUpdate {}

    /** This task may not ask that, so waiting is of no use. */
    record Denied(String reason) implements WatchUpdate {}
}
