package dev.caravan.api.features.planning;

import dev.caravan.api.plumbing.http.Body;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.eval.SchedulerConfig;
import java.util.List;

/**
 * This class reads the body of a change to the scheduler's configuration. As in Nomad it replaces the whole, and a
 * missing switch is off.
 */
public final class ConfigRequest {
    private static final List<String> UNSUPPORTED = List.of("RejectJobRegistration", "PauseEvalBroker");

    private ConfigRequest() {}

    public static SchedulerConfig read(Body request) {
        UNSUPPORTED.stream().filter(request::flag).findFirst().ifPresent(member -> {
            throw Refusal.invalid(member + ": not supported");
        });
        SchedulerConfig.Algorithm algorithm = switch (request.text("SchedulerAlgorithm")) {
            case "", "binpack" -> SchedulerConfig.Algorithm.BINPACK;
            case "spread" -> SchedulerConfig.Algorithm.SPREAD;
            default -> throw Refusal.invalid("SchedulerAlgorithm: must be binpack or spread");
        };
        Body switches = request.object("PreemptionConfig");
        var preemption = new SchedulerConfig.Preemption(
                switches.flag("SystemSchedulerEnabled"),
                switches.flag("SysBatchSchedulerEnabled"),
                switches.flag("BatchSchedulerEnabled"),
                switches.flag("ServiceSchedulerEnabled"));
        return new SchedulerConfig(algorithm, preemption, request.flag("MemoryOversubscriptionEnabled"), 0, 0);
    }
}
