package dev.caravan.scheduler.planning;

import dev.caravan.scheduler.fleet.Fleet;
import dev.caravan.scheduler.liveness.Connectivity;
import dev.caravan.scheduler.placement.FeasibleNodesCache;
import java.time.Instant;
import java.util.random.RandomGenerator;

/** The planner's inputs are all that a decision is made from, besides the job's own state. */
public record PlannerInputs(
        Fleet fleet,
        FeasibleNodesCache feasibleCache,
        Connectivity connectivity,
        Instant now,
        RandomGenerator random) {}
