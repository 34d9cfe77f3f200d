package dev.caravan.api.features.why;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import java.util.List;
import java.util.stream.Stream;

/** This class tells of a job's work that runs although the restored database does not know it. */
final class ForgottenObstacles {
    private ForgottenObstacles() {}

    static Stream<Obstacle> of(List<Allocation> forgotten) {
        return forgotten.stream()
                .map(it -> Obstacle.on(
                        it,
                        Obstacle.Stage.RESTORE,
                        "allocation %s, of version %d, was placed after the backup that the database was restored from; %s"
                                .formatted(it.id(), it.jobVersion(), condition(it)),
                        it.desiredStatus() == DesiredStatus.RUN
                                ? "submit the version that you want, then run `nomad alloc stop " + it.id()
                                        + "`; or stop the job"
                                : ""));
    }

    /** What follows the count of the allocations that the database knows. */
    static String summary(List<Allocation> forgotten) {
        long running = forgotten.stream()
                .filter(it -> it.clientStatus() == ClientStatus.RUNNING)
                .count();
        return running == 0 ? "" : ", and " + running + " running that the restored database does not know";
    }

    private static String condition(Allocation forgotten) {
        if (forgotten.clientStatus() != ClientStatus.RUNNING) {
            return "its node is silent";
        }
        return forgotten.isLive() ? "its node reports that it still runs" : "it is stopping";
    }
}
