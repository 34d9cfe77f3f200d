package dev.caravan.agent.driver;

import dev.caravan.model.driver.DriverType;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.node.DriverInfo;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A restricted driver holds another to the node's restrictions. Runs that are under way are still adopted. */
public record RestrictedDriver(Driver driver, TaskRestrictions restrictions) implements Driver {
    @Override
    public DriverType type() {
        return driver.type();
    }

    @Override
    public DriverInfo probe() {
        return restrictions
                .banOf(type())
                .map(ban -> new DriverInfo(false, false, "Disabled: " + ban, Map.of()))
                .orElseGet(driver::probe);
    }

    @Override
    public Map<String, String> inheritedVariables() {
        var variables = new HashMap<>(driver.inheritedVariables());
        variables.keySet().removeAll(restrictions.deniedVariables());
        return variables;
    }

    @Override
    public CompletableFuture<?> prepare(Launch launch) {
        // Nothing is fetched for a driver whose start is going to be refused.
        return restrictions.banOf(type()).isPresent()
                ? CompletableFuture.completedFuture(launch)
                : driver.prepare(launch);
    }

    @Override
    public Run start(Launch launch) throws StartFailure, InterruptedException {
        restrictions.requireAllowed(type(), launch.user());
        return driver.start(launch);
    }

    @Override
    public Optional<Run> adopt(Launch launch) throws StartFailure, InterruptedException {
        return driver.adopt(launch);
    }

    @Override
    public Set<AllocId> owners() throws IOException {
        return driver.owners();
    }

    @Override
    public void discard(AllocId allocation) throws IOException, InterruptedException {
        driver.discard(allocation);
    }

    @Override
    public void tidy() throws IOException {
        driver.tidy();
    }
}
