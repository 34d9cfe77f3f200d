package dev.caravan.agent.templates.watch;

/** A query subscription is one task's interest in one query. */
interface QuerySubscription {
    void close();

    /** Returns the same object for all subscriptions that share a watch. */
    default Object watch() {
        return this;
    }

    /** Returns once the listener has an answer that is no older than {@code nanoTime}, where the source can tell. */
    default void catchUp(long nanoTime) throws InterruptedException {}
}
