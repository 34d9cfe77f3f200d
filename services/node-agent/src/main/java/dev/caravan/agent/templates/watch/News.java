package dev.caravan.agent.templates.watch;

import dev.caravan.template.query.QueryAnswer;

/** What a watch has learned. */
sealed interface News {
    record Fresh(QueryAnswer answer) implements News {}

    /**
     * The source did not answer, so the answer before stands.
     *
     * @param reason fit for a task event
     */
    record Trouble(String reason) implements News {}

    /** This task may not ask that, so waiting is of no use. */
    record Refused(String reason) implements News {}
}
