package dev.caravan.api.features.scaling;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.outline.JobOutline;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A scaling policy is a group's {@code scaling} block, as an autoscaler reads it. Its id lasts as long as the group's
 * name.
 */
public record ScalingPolicy(
        String id,
        String namespace,
        String type,
        Map<String, String> target,
        int min,
        int max,
        boolean enabled,
        Map<String, Object> policy,
        long createIndex,
        long modifyIndex) {

    public static Stream<ScalingPolicy> of(JobOutline job, Job spec) {
        return spec.taskGroups().stream()
                .flatMap(group -> Stream.ofNullable(group.scaling()).map(scaling -> of(job, group, scaling)));
    }

    private static ScalingPolicy of(JobOutline job, TaskGroup group, Scaling scaling) {
        byte[] name = String.join("\0", job.namespace(), job.id(), group.name()).getBytes(StandardCharsets.UTF_8);
        return new ScalingPolicy(
                UUID.nameUUIDFromBytes(name).toString(),
                job.namespace(),
                scaling.type().isEmpty() ? "horizontal" : scaling.type(),
                Map.of("Namespace", job.namespace(), "Job", job.id(), "Group", group.name()),
                scaling.min(),
                scaling.max(),
                scaling.enabled() && !job.stop(),
                scaling.policy(),
                job.createIndex(),
                job.jobModifyIndex());
    }
}
