package dev.caravan.model.acl;

import org.jspecify.annotations.Nullable;

/**
 * An ACL policy is a named set of rules.
 *
 * @param rules as written, in HCL or JSON
 * @param workloads those that hold this policy without a token, if any do
 */
public record AclPolicy(
        String name,
        String description,
        String rules,
        @Nullable Workloads workloads,
        long createIndex,
        long modifyIndex) {

    /** The policy of requests that show no token. */
    public static final String ANONYMOUS = "anonymous";

    /** An empty job, group or task stands for all of them. */
    public record Workloads(String namespace, String jobId, String group, String task) {}
}
