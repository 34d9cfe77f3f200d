package dev.caravan.api.features.why;

import dev.caravan.api.features.jobs.Outlines;
import dev.caravan.jobspec.rules.RefusedFeatures;
import dev.caravan.model.job.Job;
import dev.caravan.model.outline.JobOutline;
import java.util.stream.Stream;

/** This class finds what a job asks for and runs without, because it was stored before that was refused. */
final class IgnoredSettings {
    private IgnoredSettings() {}

    static Stream<Obstacle> of(JobOutline job, Job spec) {
        Stream<Obstacle> devices = spec.taskGroups().stream()
                .filter(group -> job.group(group.name())
                        .filter(it -> it.devices().isEmpty())
                        .isPresent())
                .flatMap(group -> Outlines.devicesOf(group).stream()
                        .map(name -> ignored(
                                group.name(), "device " + name, "remove it, and choose the nodes with a constraint")));
        return Stream.concat(
                devices,
                RefusedFeatures.usedBy(spec).stream().map(use -> ignored(use.group(), use.setting(), use.remedy())));
    }

    private static Obstacle ignored(String group, String setting, String remedy) {
        return Obstacle.of(
                Obstacle.Stage.START,
                group,
                "the job runs without its " + setting + ", which is not supported",
                remedy);
    }
}
