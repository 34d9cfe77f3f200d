package dev.caravan.workload;

import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.outline.DeclaredCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** This class lists a group's checks with the keys under which their results are reported. */
public final class DeclaredChecks {
    private DeclaredChecks() {}

    public static List<DeclaredCheck> of(TaskGroup group) {
        var services = new ArrayList<>(DeclaredService.of(null, group.services()));
        group.tasks().forEach(task -> services.addAll(DeclaredService.of(task.name(), task.services())));
        Stream<DeclaredCheck> written = services.stream()
                .flatMap(declared -> declared.checks().stream()
                        .map(keyed -> new DeclaredCheck(
                                keyed.key(),
                                keyed.check().name(),
                                declared.service().name(),
                                declared.task(),
                                declared.service().provider(),
                                keyed.check().onUpdate(),
                                keyed.check().interval(),
                                keyed.check().timeout(),
                                List.of("passing", "warning")
                                        .contains(keyed.check().initialStatus()))));
        return Stream.concat(
                        written,
                        group.services().stream().flatMap(service -> SidecarChecks.declared(group, service).stream()))
                .toList();
    }
}
