package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.scheduler.fleet.FleetHost;

/** A fit is the resources that an allocation would get on a node, or the rule that rejects it there. */
public sealed interface Fit permits Fit.Fits, Rejection {
    record Fits(FleetHost host, AllocatedResources resources) implements Fit {}
}
