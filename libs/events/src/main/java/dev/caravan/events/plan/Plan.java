package dev.caravan.events.plan;

import dev.caravan.model.format.Format;
import java.util.List;

/**
 * A plan is one decision of the scheduler, committed whole or refused whole.
 *
 * <p>An epoch's plans are numbered from 1 and decided strictly in that order. A duplicate, a plan ahead of its turn and
 * a plan of another epoch are dropped in silence, so the scheduler resends, in order, all that it has seen no
 * {@link PlanOutcome} for.
 */
@Format("plan")
public record Plan(long epoch, long sequence, PlanBasis basis, List<Step> steps) {}
