package dev.caravan.agent.api;

import dev.caravan.agent.alloc.AllocHandle;
import dev.caravan.agent.checks.CheckRunner;
import dev.caravan.agent.checks.ProbeResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.job.OnUpdate;
import dev.caravan.workload.ResolvedCheck;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A check view is an entry of {@code /v1/client/allocation/:id/checks}, in Nomad's shape. Its {@code timestamp} is in
 * seconds.
 */
public record CheckView(
        String id,
        String check,
        String group,
        String task,
        String service,
        String mode,
        String status,
        int statusCode,
        String output,
        long timestamp) {

    public static Map<String, CheckView> of(AllocHandle allocation) {
        var views = new TreeMap<String, CheckView>();
        for (CheckRunner.Latest latest : allocation.checks()) {
            ResolvedCheck check = latest.subject().check();
            views.put(
                    check.key().value(),
                    new CheckView(
                            check.key().value(),
                            check.name(),
                            allocation.assigned().name(),
                            Objects.requireNonNullElse(
                                    latest.subject().service().task(), ""),
                            latest.subject().service().name(),
                            check.declared().onUpdate() == OnUpdate.IGNORE ? "readiness" : "healthiness",
                            latest.result()
                                    .map(it -> it.status() == CheckStatus.PASSING ? "success" : "failure")
                                    .orElse("pending"),
                            latest.lastProbe().map(ProbeResult::statusCode).orElse(0),
                            latest.lastProbe().map(ProbeResult::output).orElse("waiting to run"),
                            latest.at().getEpochSecond()));
        }
        return views;
    }
}
