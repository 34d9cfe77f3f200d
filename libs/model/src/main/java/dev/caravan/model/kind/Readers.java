package dev.caravan.model.kind;

import dev.caravan.model.variable.VariableKey;

/** The readers of a record are those to whom the API may show it, in a list or as an event. */
public sealed interface Readers {
    Readers OF_NODES = new OfNodes();
    Readers HOLDERS = new Holders();
    Readers MANAGEMENT = new Management();
    Readers NOBODY = new Nobody();

    /** Whoever may read jobs in the namespace. */
    record OfJobs(String namespace) implements Readers {}

    /** Whoever has any right in the namespace. */
    record OfNamespace(String name) implements Readers {}

    record OfVariable(VariableKey key) implements Readers {}

    record OfPool(String name) implements Readers {}

    record OfNodes() implements Readers {}

    /** A management token, and the tokens that hold the policy or role. */
    record Holders() implements Readers {}

    record Management() implements Readers {}

    /** The record is never served as it is, though a route may answer with something derived from it. */
    record Nobody() implements Readers {}
}
