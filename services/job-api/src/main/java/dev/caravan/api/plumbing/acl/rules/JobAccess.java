package dev.caravan.api.plumbing.acl.rules;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.VolumeRequest;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** This class checks what is known only once a request's job has been read: its namespace, and its host volumes. */
public final class JobAccess {
    private JobAccess() {}

    public static void require(AccessRule rule, Access access, Job job) {
        if (!rule.shows().test(access, job.namespace())) {
            throw Access.denied("this needs " + rule.needs() + " \"" + job.namespace() + "\"");
        }
        if (rule.is(AccessRule.Trait.ONLY_ASKS)) {
            return;
        }
        for (TaskGroup group : job.taskGroups()) {
            for (VolumeRequest volume : group.volumes().values()) {
                for (String source : sources(volume, group)) {
                    if (!access.mayMount(source, volume.readOnly())) {
                        throw Access.denied("this needs %s on the host volume \"%s\""
                                .formatted(volume.readOnly() ? "mount-readonly" : "mount-readwrite", source));
                    }
                }
            }
        }
    }

    /** With per_alloc, the volumes that are mounted are source[0], source[1] and so on. */
    private static List<String> sources(VolumeRequest volume, TaskGroup group) {
        return Stream.concat(
                        Stream.of(volume.source()),
                        IntStream.range(0, volume.perAlloc() ? Math.max(1, group.count()) : 0)
                                .mapToObj(index -> volume.source() + "[" + index + "]"))
                .toList();
    }
}
