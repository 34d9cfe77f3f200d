package dev.caravan.agent.driver;

import dev.caravan.model.driver.DriverType;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.node.DriverInfo;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * A driver is one way to run tasks, as a {@link DriverType} declares it. Its runs outlive the agent, and are found
 * again by their {@link RunId} alone.
 */
public interface Driver {
    DriverType type();

    /** Whether tasks can run now, and if not, why. Asked again every few seconds. */
    DriverInfo probe();

    /** The variables of the host that tasks get, and that their jobs can refer to. */
    default Map<String, String> inheritedVariables() {
        return Map.of();
    }

    /** Fetches what a start needs, which may take long. It fails with a {@link StartFailure}, and can be cancelled. */
    default CompletableFuture<?> prepare(Launch launch) {
        return CompletableFuture.completedFuture(launch);
    }

    /** Starts the run. If an earlier call or agent has started it already, that one is returned. */
    Run start(Launch launch) throws StartFailure, InterruptedException;

    /** Finds a run that was started and not released. If it has exited since, its exit is complete already. */
    Optional<Run> adopt(Launch launch) throws StartFailure, InterruptedException;

    /** The allocations that have runs which are not released. */
    Set<AllocId> owners() throws IOException;

    /** Kills and releases whatever is left of an allocation's runs. */
    void discard(AllocId allocation) throws IOException, InterruptedException;

    /** Removes what no run needs any more, such as images. Called now and then, once the allocations are known. */
    void tidy() throws IOException;
}
