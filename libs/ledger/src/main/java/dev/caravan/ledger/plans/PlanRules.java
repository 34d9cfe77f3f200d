package dev.caravan.ledger.plans;

import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.events.plan.Step;
import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.allocations.AllocationWriter;
import dev.caravan.ledger.allocations.PreemptionRules;
import dev.caravan.ledger.allocations.SuccessionRules;
import dev.caravan.ledger.deployments.DeploymentRules;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.text.Texts;
import java.util.Optional;
import java.util.Set;

/**
 * These rules decide the scheduler's plans, each once and in order. It checks that nothing a plan relied on has moved,
 * and never whether a placement fits: a second opinion on that could refuse a plan for ever.
 */
public final class PlanRules {
    private static final int LONGEST_REFUSAL = 1000;

    private PlanRules() {}

    public static void accept(Draft draft, Plan plan) {
        Lease lease = draft.state().lease().orElse(null);
        if (lease == null || plan.epoch() != lease.epoch() || plan.sequence() != lease.planSequence() + 1) {
            return;
        }
        String refusal = null;
        try {
            draft.attempt(_ -> {
                if (!plan.withdrawn().isEmpty()) {
                    throw Refusal.invalid(plan.withdrawn());
                }
                requireUnmoved(draft.state(), plan.basis());
                plan.steps().forEach(step -> apply(draft, step));
                return plan;
            });
        } catch (Refusal e) {
            refusal = e.getMessage();
        } catch (RuntimeException e) {
            // It must still get an outcome, or it would hold up every plan behind it.
            refusal = "the plan is malformed: " + e;
        }
        draft.put(Kind.LEASE, lease.decided(plan.sequence()), Cause.INTERNAL);
        draft.decide(new PlanOutcome(
                plan.epoch(), plan.sequence(), refusal == null ? null : Texts.shortened(refusal, LONGEST_REFUSAL)));
    }

    private static void requireUnmoved(State state, PlanBasis basis) {
        JobKey job = basis.job();
        if (job != null) {
            require("job", job, basis.jobModifyIndex(), state.job(job).map(JobOutline::jobModifyIndex));
        }
        basis.nodes()
                .forEach((id, seen) -> require("node", id, seen, state.node(id).map(Node::schedulingIndex)));
        basis.allocations()
                .forEach((id, seen) ->
                        require("allocation", id, seen, state.allocation(id).map(Allocation::allocModifyIndex)));
        basis.deployments()
                .forEach((id, seen) ->
                        require("deployment", id, seen, state.deployment(id).map(Deployment::modifyIndex)));
    }

    private static void require(String what, Object id, long seen, Optional<Long> actual) {
        if (actual.orElse(0L) != seen) {
            String now = actual.map(index -> "moved from index " + seen + " to " + index)
                    .orElse("is gone");
            throw new Refusal(Refusal.Reason.MOVED, what + " " + id + " " + now);
        }
    }

    private static void apply(Draft draft, Step step) {
        switch (step) {
            case Step.Place(var allocation) -> AllocationRules.place(draft, allocation);
            case Step.Stop(var id, var description, boolean lost) ->
                AllocationRules.stop(draft, AllocationWriter.existing(draft, id), description, lost);
            case Step.UpdateInPlace(var id, var evaluation, var deployment) ->
                AllocationRules.updateInPlace(draft, id, evaluation, deployment);
            case Step.FollowUp(var id, var evaluation) -> AllocationRules.followUp(draft, id, evaluation);
            case Step.Judge(var id, boolean healthy, var reason, var at, int restarts) -> {
                // Routine reports move no version, so the basis cannot show this.
                int actual = AllocationWriter.existing(draft, id).restarts();
                if (healthy && actual != restarts) {
                    throw new Refusal(
                            Refusal.Reason.MOVED,
                            "allocation " + id + " moved from " + restarts + " restarts to " + actual);
                }
                AllocationRules.judge(draft, id, healthy, reason, at);
            }
            case Step.Migrate(var id) -> SuccessionRules.migrate(draft, id);
            case Step.Arrive(var id) -> SuccessionRules.arrive(draft, id);
            case Step.Disconnect(var id) -> SuccessionRules.disconnect(draft, id);
            case Step.Reinstate(var id, var successor) -> SuccessionRules.reinstate(draft, id, successor);
            case Step.Evict(var id, var preemptor) -> PreemptionRules.evict(draft, id, preemptor);
            case Step.PutEvaluation(var evaluation) -> EvaluationRules.put(draft, evaluation);
            case Step.PutDeployment(var deployment) -> DeploymentRules.put(draft, deployment, Cause.PLAN_RESULT);
            case Step.Promote(var id) -> DeploymentRules.promote(draft, id, Set.of());
            case Step.Fail(var id, var description, boolean revert) ->
                DeploymentRules.fail(draft, id, description, revert);
            case Step.SetNodeStatus(var id, var status, var description) ->
                NodeRules.setStatus(draft, id, status, description);
        }
    }
}
