package dev.caravan.scheduler.planning;

import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.Step;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.placement.UnplacedDemand;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job decision says what to do about one job.
 *
 * @param steps empty if nothing is to be done now
 * @param lookAgain when to decide again even if nothing happens
 * @param wants what found no node
 * @param awaitsHandover whether some of that waits only for its own predecessor, or its victims, to go
 * @param claims the nodes on which it waits for victims
 */
public record JobDecision(
        PlanBasis basis,
        List<Step> steps,
        @Nullable Instant lookAgain,
        List<UnplacedDemand> wants,
        boolean awaitsHandover,
        Set<FleetHost> claims) {}
