package dev.caravan.api.plumbing.acl;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/**
 * A capability is something that may be done in a namespace. Those for things that Caravan lacks are here so that
 * Nomad's policies load.
 */
public enum Capability {
    DENY,
    LIST_JOBS,
    PARSE_JOB,
    READ_JOB,
    SUBMIT_JOB,
    DISPATCH_JOB,
    READ_LOGS,
    READ_FS,
    ALLOC_EXEC,
    ALLOC_NODE_EXEC,
    ALLOC_LIFECYCLE,
    LIST_SCALING_POLICIES,
    READ_SCALING_POLICY,
    READ_JOB_SCALING,
    SCALE_JOB,

    // Each is one part of submit-job.
    REGISTER_JOB,
    PLAN_JOB,
    DEREGISTER_JOB,
    PURGE_JOB,
    REVERT_JOB,
    EVALUATE_JOB,
    STABLE_JOB,
    FORCE_PERIODIC_JOB,
    FAIL_DEPLOYMENT,
    PAUSE_DEPLOYMENT,
    PROMOTE_DEPLOYMENT,
    UNBLOCK_DEPLOYMENT,
    CANCEL_DEPLOYMENT,
    SET_ALLOC_HEALTH_DEPLOYMENT,
    GC_ALLOCATION,
    PAUSE_ALLOCATION,
    DELETE_SERVICE_REGISTRATION,

    CSI_REGISTER_PLUGIN,
    CSI_WRITE_VOLUME,
    CSI_READ_VOLUME,
    CSI_LIST_VOLUME,
    CSI_MOUNT_VOLUME,
    HOST_VOLUME_CREATE,
    HOST_VOLUME_REGISTER,
    HOST_VOLUME_READ,
    HOST_VOLUME_WRITE,
    HOST_VOLUME_DELETE,
    SENTINEL_OVERRIDE,
    SUBMIT_RECOMMENDATION;

    static Map<String, Set<Capability>> shorthands() {
        var read = EnumSet.of(
                LIST_JOBS, PARSE_JOB, READ_JOB, LIST_SCALING_POLICIES, READ_SCALING_POLICY, READ_JOB_SCALING);
        var write = EnumSet.of(SUBMIT_JOB, DISPATCH_JOB, SCALE_JOB, READ_LOGS, READ_FS, ALLOC_EXEC, ALLOC_LIFECYCLE);
        write.addAll(read);
        var scale = EnumSet.of(LIST_SCALING_POLICIES, READ_SCALING_POLICY, READ_JOB_SCALING, SCALE_JOB);
        return Map.of("deny", Set.of(DENY), "read", read, "write", write, "scale", scale);
    }
}
