package dev.caravan.scheduler.engine.edge;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** These are the scheduler's own settings, beside those that every service takes. */
@ConfigMapping(prefix = "caravan.scheduler")
public interface SchedulerSettings {

    /** job-api sends dry runs to this URL. It is also this scheduler's identity, so no two may share one. */
    Optional<URI> advertiseUrl();

    /** A node may be silent this long before its allocations are given up. */
    @WithDefault("20s")
    Duration heartbeatGrace();
}
