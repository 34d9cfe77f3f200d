package dev.caravan.ledger.state;

import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.model.id.NodeId;
import java.util.List;
import java.util.Map;

/**
 * A commit is what one transaction did, with each record in its final state only.
 *
 * @param outcomes of the plans that it decided
 * @param previousRevisions for each node whose assignments it changed, the commit that last did so
 */
public record Commit(
        long index, List<Change<?>> changes, List<PlanOutcome> outcomes, Map<NodeId, Long> previousRevisions) {}
