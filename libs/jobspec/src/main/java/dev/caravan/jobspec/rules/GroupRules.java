package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.VolumeRequest;
import java.util.List;

/** These rules validate a group and its volumes. */
final class GroupRules extends BlockRules {
    static final int MAX_TASKS = 200;

    private final Job job;
    private final TaskGroup group;

    GroupRules(Job job, TaskGroup group, JobFindings findings) {
        super(findings);
        this.job = job;
        this.group = group;
    }

    void check() {
        name(group.name(), WholeJobRules.LONGEST_NAME, group, "Name");
        require(job.type() != JobType.SYSTEM || group.count() <= 1, group, "Count", "cannot exceed 1 in a system job");
        noNul(group.meta(), group, "Meta");
        new GroupPolicyRules(job, group, findings).check();
        if (group.scaling() != null) {
            scaling(group.scaling());
        }
        group.volumes().values().forEach(this::volume);
        if (group.tasks().size() > MAX_TASKS) {
            findings.problem(group, "Tasks", "a group may have at most " + MAX_TASKS + " tasks");
        } else if (new NetworkRules(group, findings).check()) {
            new RegistrationRules(group, findings).check();
            tasks();
            size();
        }
    }

    private void tasks() {
        List<Task> tasks = group.tasks();
        require(!tasks.isEmpty() || hasGateway(), group, "Tasks", "a group needs at least one task");
        distinct(tasks, Task::name, "Name", "task");
        boolean led = false;
        boolean hasMain = false;
        for (Task task : tasks) {
            require(!led || !task.leader(), task, "Leader", "only one task of a group can be its leader");
            led |= task.leader();
            hasMain |= task.lifecycle() == null;
            new TaskRules(group, task, findings).check();
        }
        if (!tasks.isEmpty() && !hasMain) {
            findings.warning(
                    group,
                    "Tasks",
                    "every task has a lifecycle block, so the group has no main task to keep it running");
        }
    }

    private void size() {
        long bytes = findings.problems().isEmpty() ? AllocationSize.of(group) : 0;
        if (bytes > AllocationSize.MAX_BYTES) {
            findings.problem(
                    group,
                    "",
                    "an allocation of this group could take %d KiB to describe, and the limit is %d KiB: split the group, or give it fewer or shorter-named tasks, ports, services and checks"
                            .formatted(Math.ceilDiv(bytes, 1024), AllocationSize.MAX_BYTES / 1024));
        }
    }

    /** A gateway's task is implied. */
    private boolean hasGateway() {
        return group.services().stream()
                .anyMatch(service ->
                        service.connect() != null && service.connect().gateway() != null);
    }

    private void scaling(Scaling scaling) {
        if (scaling.min() > scaling.max()) {
            findings.problem(scaling, "Max", "must be at least the minimum, which is " + scaling.min());
        } else if (group.count() < scaling.min() || group.count() > scaling.max()) {
            findings.problem(
                    group,
                    "Count",
                    "%d is outside the scaling block's bounds, %d to %d"
                            .formatted(group.count(), scaling.min(), scaling.max()));
        }
    }

    private void volume(VolumeRequest volume) {
        required(volume.type(), volume, "Type");
        required(volume.source(), volume, "Source");
        if (volume.type().equals("csi")) {
            required(volume.accessMode(), volume, "AccessMode");
            required(volume.attachmentMode(), volume, "AttachmentMode");
        }
    }
}
