package dev.caravan.events.internal;

/**
 * The internal paths are the routes that job-api serves to the other services. They take the cluster's token, or a
 * node's, as a bearer token.
 */
public final class InternalPaths {
    public static final String ROOT = "/internal/v1";
    public static final String CLUSTER = "/cluster";
    public static final String LEASE = "/lease";
    public static final String NODES = "/nodes";
    public static final String ASSIGNMENTS = "/assignments";
    public static final String REVISIONS = "/revisions";
    public static final String SPECS = "/specs";

    private InternalPaths() {}
}
