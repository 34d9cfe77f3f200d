package dev.caravan.model.job;

import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.OneOf;
import java.time.Duration;
import java.util.List;

/** An {@code identity} block asks for a workload identity. */
public record Identity(
        String name,
        @Hcl("aud") List<String> audience,
        @OneOf({"noop", "restart", "signal"}) String changeMode,
        String changeSignal,
        boolean env,
        boolean file,
        String filepath,
        String serviceName,
        Duration ttl) {}
