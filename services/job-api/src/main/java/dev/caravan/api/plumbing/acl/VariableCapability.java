package dev.caravan.api.plumbing.acl;

/**
 * A variable capability is something that may be done with the variables at a path. Whoever may read one may list it.
 */
public enum VariableCapability {
    DENY,
    LIST,
    READ,
    WRITE,
    DESTROY
}
