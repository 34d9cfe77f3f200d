package dev.caravan.agent.templates.watch;

/**
 * A query's owner is the task whose turn it is when the query is read.
 *
 * @param job and {@code task} are only compared
 */
record QueryOwner(Object job, Object task) {}
