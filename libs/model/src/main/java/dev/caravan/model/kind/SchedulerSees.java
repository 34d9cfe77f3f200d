package dev.caravan.model.kind;

/** This enum says which records of a kind the scheduler holds. */
public enum SchedulerSees {
    NONE,
    /** All of them, through {@code Cluster.records}. The kind must be published, since events keep them current. */
    ALL,
    /** Those that {@code SchedulerView} selects, in an index of their own. This is for kinds with very many records. */
    SELECTED
}
