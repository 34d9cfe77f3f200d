package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Config;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.node.DriverInfo;
import java.util.Map;

/** What tells {@code raw_exec}, {@code exec} and {@code java} apart. */
sealed interface Flavor permits RawExecFlavor, ExecFlavor, JavaFlavor {
    DriverType type();

    /** Whether tasks can run, given a supervisor. */
    DriverInfo probe() throws InterruptedException;

    ProcessPlan plan(Launch launch, Config config) throws StartFailure, InterruptedException;

    default DriverInfo healthUnless(String obstacle) {
        return obstacle.isEmpty()
                ? new DriverInfo(true, true, "Healthy", Map.of("driver." + type().name(), "1"))
                : new DriverInfo(false, false, obstacle, Map.of());
    }
}
