package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.node.DriverInfo;
import java.util.Map;

/** A process planner turns a task into a {@link ProcessPlan}, and is what tells the process drivers apart. */
sealed interface ProcessPlanner permits RawExecPlanner, ExecPlanner, JavaPlanner {
    DriverType type();

    /** Whether tasks can run, given a supervisor. */
    DriverInfo probe() throws InterruptedException;

    ProcessPlan plan(Launch launch, TaskConfig config) throws StartFailure, InterruptedException;

    default DriverInfo healthUnless(String problem) {
        return problem.isEmpty()
                ? new DriverInfo(true, true, "Healthy", Map.of("driver." + type().name(), "1"))
                : new DriverInfo(false, false, problem, Map.of());
    }
}
