package dev.caravan.api.plumbing.acl;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** A policy holds the parsed rules of an ACL policy. */
public record Policy(
        List<Grant<Capability>> namespaces,
        List<VariableGrant> variables,
        List<Grant<PoolCapability>> nodePools,
        List<Grant<VolumeCapability>> hostVolumes,
        Map<Area, Level> areas) {

    public record Grant<C>(Glob name, Set<C> capabilities) {}

    public record VariableGrant(Glob namespace, Glob path, Set<VariableCapability> capabilities) {}

    public enum PoolCapability {
        DENY,
        READ,
        WRITE,
        DELETE
    }

    public enum VolumeCapability {
        DENY,
        MOUNT_READONLY,
        MOUNT_READWRITE
    }

    /** What is not divided by name. Caravan has no quotas or plugins, but takes policies that speak of them. */
    public enum Area {
        NODE,
        AGENT,
        OPERATOR,
        QUOTA,
        PLUGIN
    }

    /** Where several policies speak of one area, the last of these wins. */
    public enum Level {
        LIST,
        READ,
        WRITE,
        DENY
    }
}
