package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.Shape;
import dev.caravan.model.driver.ConfigSchema;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.job.VolumeRequest;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Unsupported features are what Caravan reads but does not act on, where that is harmless or
 * leaves the group waiting. Each use gets a warning; {@link RefusedFeatures} are the rest. The tables in
 * {@code docs/jobs.md} are these, and a test keeps them so: when a feature is built, delete its row in both.
 */
public final class UnsupportedFeatures {
    /**
     * A member that has no effect. A job uses it if it holds anything but its default.
     *
     * @param name as a job file spells it
     */
    record Gap(String name, Class<?> type, String member, String effect) {}

    private static final String OBSOLETE = "it is obsolete, and has no effect";

    static final List<Gap> GAPS = List.of(
            new Gap("update.stagger", UpdateStrategy.class, "Stagger", "health alone paces a rollout"),
            new Gap(
                    "volume.access_mode",
                    VolumeRequest.class,
                    "AccessMode",
                    "only read_only limits the use of a volume"),
            new Gap("volume.attachment_mode", VolumeRequest.class, "AttachmentMode", "a volume is always a folder"),
            new Gap("volume.mount_options", VolumeRequest.class, "MountOptions", "the folder is mounted as it is"),
            new Gap("scaling.policy", Scaling.class, "Policy", "it is stored, and only min and max act"),
            new Gap("task.scaling", Task.class, "ScalingPolicies", "the task's resources stay as written"),
            new Gap("device", Resources.class, "Devices", "no node has it, so the group is not placed"),
            new Gap("numa", Resources.class, "NUMA", "NUMA nodes play no part in placement"),
            new Gap("resources.disk", Resources.class, "DiskMB", OBSOLETE),
            new Gap("resources.iops", Resources.class, "IOPS", OBSOLETE),
            new Gap("network.mbits", Network.class, "MBits", OBSOLETE),
            new Gap("network.device", Network.class, "Device", OBSOLETE),
            new Gap("network.cidr", Network.class, "CIDR", OBSOLETE),
            new Gap("network.ip", Network.class, "IP", OBSOLETE),
            new Gap("check.advertise", Check.class, "Advertise", OBSOLETE));

    /** Nomad's other drivers and its common plugins. A job may name them, but no node will have them. */
    static final List<String> ABSENT_DRIVERS = List.of("""
            qemu podman containerd-driver exec2 nomad-driver-virt virt lxc nspawn singularity pot jail-task-driver
            firecracker-task-driver iis win_iis ecs rkt""".split("\\s+", -1));

    private static final Map<Class<?>, List<Gap>> BY_TYPE = GAPS.stream().collect(Collectors.groupingBy(Gap::type));

    private final JobFindings findings;

    private UnsupportedFeatures(JobFindings findings) {
        this.findings = findings;
    }

    /** The draft is the one that the job was bound from. */
    public static void warn(Job job, BlockDraft draft, JobFindings findings) {
        var support = new UnsupportedFeatures(findings);
        support.visit(draft);
        for (TaskGroup group : job.taskGroups()) {
            for (Task task : group.tasks()) {
                support.driver(task);
            }
            for (VolumeRequest volume : group.volumes().values()) {
                support.volume(volume);
            }
        }
    }

    private void visit(BlockDraft block) {
        Shape shape = block.shape();
        List<Gap> gaps = BY_TYPE.get(shape.type());
        Set<String> passedOver = gaps == null ? Set.of() : warnOf(gaps, block);
        int components = shape.components().size();
        for (Member member : shape.nesting()) {
            if (block.get(member) != null && member.index() < components && !passedOver.contains(member.jsonName())) {
                for (BlockDraft child : block.blocks(member)) {
                    visit(child);
                }
            }
        }
    }

    /** Returns the members that got a warning. */
    private Set<String> warnOf(List<Gap> gaps, BlockDraft block) {
        Shape shape = block.shape();
        var used = new HashSet<String>();
        for (Gap gap : gaps) {
            if (isUsed(block, shape.member(gap.member())) && !isInherited(block, gap.member())) {
                findings.warning(block, gap.member(), gap.name() + " is not supported: " + gap.effect());
                used.add(gap.member());
            }
        }
        return used;
    }

    private static boolean isUsed(BlockDraft block, Member member) {
        return switch (block.get(member)) {
            case null -> false;
            case Collection<?> items -> !items.isEmpty();
            case Map<?, ?> entries -> !entries.isEmpty();
            case String text -> !text.isEmpty() && !text.equals(member.declaredDefault());
            case Object value -> !value.equals(Objects.requireNonNullElse(member.declaredDefault(), member.zero()));
        };
    }

    /** An update or restart block repeats the one a level up, which gets the warning. */
    private static boolean isInherited(BlockDraft block, String member) {
        BlockDraft owner = block.parent();
        BlockDraft outer = owner == null ? null : owner.parent();
        Member via = block.via();
        Member lender = outer == null || via == null ? null : outer.shape().inJson(via.jsonName());
        return outer != null
                && lender != null
                && outer.get(lender) instanceof BlockDraft lent
                && Objects.equals(lent.get(member), block.get(member));
    }

    private void volume(VolumeRequest volume) {
        if (volume.type().equals("csi")) {
            findings.warning(
                    volume, "Type", "CSI volumes are not supported: no node has them, so the group is not placed");
        }
    }

    private void driver(Task task) {
        if (ABSENT_DRIVERS.contains(task.driver())) {
            findings.warning(
                    task,
                    "Driver",
                    "the " + task.driver() + " driver is not supported: no node has it, so the group is not placed");
        }
        List<String> ignored = DriverType.named(task.driver())
                .map(type -> type.schema().keysOf(ConfigSchema.Form.IGNORED))
                .orElse(List.of());
        for (String key : ignored) {
            if (task.config().containsKey(key)) {
                findings.warning(task, "Config", key, key + " is not supported: the task runs without it");
            }
        }
    }
}
