package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.scheduler.deployments.HealthJudge;
import dev.caravan.scheduler.deployments.HealthRuling;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * This class ends the times when one slot has two allocations: an original, which is being drained or whose node fell
 * silent, and the occupant that has taken its place. One of them is stopped, and the other is an ordinary allocation
 * again.
 */
final class SlotHandovers {
    private static final Duration LISTEN_AGAIN = Duration.ofMillis(500);

    private final PlanContext planning;
    private final PlanDraft draft;
    private final GroupOutline group;
    private final Map<Integer, Allocation> occupants = new HashMap<>();

    private SlotHandovers(PlanContext planning, GroupOutline group) {
        this.planning = planning;
        this.draft = planning.draft();
        this.group = group;
    }

    static void conclude(PlanContext planning, GroupOutline group) {
        List<Allocation> concerned = planning.draft().allocations(group.name()).stream()
                .filter(each -> each.isLive() && (each.isHandingOver() || each.arriving() || isUnknown(each)))
                .toList();
        if (!concerned.isEmpty()) {
            new SlotHandovers(planning, group).conclude(concerned);
        }
    }

    private void conclude(List<Allocation> concerned) {
        for (Slots.Slot slot : Slots.counted(planning.job(), group, draft.allocations(group.name()))
                .all()) {
            Optional.ofNullable(slot.occupant())
                    .ifPresent(occupant -> occupants.put(slot.vacancy().index(), occupant));
        }
        // Those that kept their slots come first, so that an original is compared with an occupant that is known.
        for (Allocation each : concerned) {
            if (!each.isHandingOver() && isUnknown(each) && isBack(each) && draft.hasRoom()) {
                draft.reinstate(each, node(each), null);
            }
        }
        var failures = new HashMap<AllocId, String>();
        for (Allocation each : concerned) {
            if (!each.isHandingOver() && each.arriving()) {
                judgeArrival(draft.latest(each)).ifPresent(reason -> failures.put(each.id(), reason));
            }
        }
        for (Allocation each : concerned) {
            if (each.isHandingOver() && draft.hasRoom()) {
                conclude(each, failures);
            }
        }
    }

    /** Returns why it was given up on, if it just was. */
    private Optional<String> judgeArrival(Allocation arriving) {
        HealthRuling ruling = HealthJudge.ruleOnArrival(
                planning.state(), arriving, planning.inputs().connectivity(), planning.now());
        if (ruling instanceof HealthRuling.LookAgain(Instant at)) {
            draft.lookAgain(at);
        } else if (!(ruling instanceof HealthRuling.Wait) && draft.hasRoom()) {
            draft.arrive(arriving);
        }
        return ruling instanceof HealthRuling.Failed(String reason) ? Optional.of(reason) : Optional.empty();
    }

    private void conclude(Allocation original, Map<AllocId, String> failures) {
        Allocation occupant = Optional.ofNullable(occupants.get(original.index()))
                .map(draft::latest)
                .orElse(null);
        if (original.index() >= group.count()) {
            draft.stop(original, StopReasons.NOT_NEEDED);
        } else if (isUnknown(original)) {
            if (isBack(original)) {
                reconcile(original, occupant);
            }
        } else {
            migrate(original, occupant, occupant == null ? null : failures.get(occupant.id()));
        }
    }

    private void reconcile(Allocation returned, @Nullable Allocation occupant) {
        if (occupant == null || ReconnectRule.keeps(returned, occupant, group.disconnect())) {
            reinstate(returned, occupant, StopReasons.ORIGINAL_KEPT);
        } else {
            draft.relyOn(occupant);
            draft.stop(returned, StopReasons.REPLACEMENT_KEPT);
        }
    }

    /** @param failure why the occupant was not healthy by its deadline */
    private void migrate(Allocation original, @Nullable Allocation occupant, @Nullable String failure) {
        boolean arrived = occupant != null && occupant.isLive() && !occupant.arriving() && !isUnknown(occupant);
        if (node(original).drainStrategy() == null && (!arrived || failure != null)) {
            reinstate(original, occupant, StopReasons.DRAIN_CANCELED);
        } else if (occupant != null && arrived) {
            draft.relyOn(occupant);
            draft.stop(
                    original,
                    StopReasons.MIGRATING + (failure == null ? "" : ", though its replacement is " + failure));
        }
    }

    private void reinstate(Allocation original, @Nullable Allocation occupant, String why) {
        if (occupant != null && occupant.isLive()) {
            draft.stop(occupant, why);
        }
        draft.reinstate(original, node(original), occupant);
        occupants.put(original.index(), original);
    }

    /**
     * An allocation is back only once its agent has been heard for long enough to have reported what happened in the
     * meantime.
     */
    private boolean isBack(Allocation unknown) {
        if (planning.fleet().isSilent(unknown.nodeId())) {
            return false;
        }
        boolean heard = planning.inputs().connectivity().hears(unknown.nodeId(), planning.now());
        if (!heard) {
            draft.lookAgain(planning.now().plus(LISTEN_AGAIN));
        }
        return heard;
    }

    private Node node(Allocation live) {
        return Objects.requireNonNull(planning.fleet().host(live.nodeId())).node();
    }

    private static boolean isUnknown(Allocation allocation) {
        return allocation.clientStatus() == ClientStatus.UNKNOWN;
    }
}
