package dev.caravan.model.kind;

import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;

/** A scope is a part of a table that can be read, and waited on, by itself. */
public sealed interface Scope {
    Scope ALL = new All();

    record All() implements Scope {}

    record OfJob(JobKey job) implements Scope {}

    record OfNode(NodeId node) implements Scope {}
}
