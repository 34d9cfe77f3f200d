package dev.caravan.api.store.delivery;

import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanNumber;
import dev.caravan.model.eval.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * This class picks from the messages of {@code plans} those that are worth reading. The scheduler repeats its plans when job-api is
 * slow, and reading every repeat would keep it slow for good.
 */
public final class DuePlans {
    private DuePlans() {}

    /** @param lease as this replica knows it. Plans of any other epoch are left for the commit to judge */
    public static List<Plan> among(
            List<byte[]> messages, Optional<Lease> lease, Function<byte[], Optional<Plan>> read) {
        long epoch = lease.map(Lease::epoch).orElse(0L);
        long taken = lease.map(Lease::planSequence).orElse(0L);
        var due = new ArrayList<Plan>();
        for (byte[] message : messages) {
            PlanNumber number = PlanNumber.at(message).orElse(null);
            if (number != null && number.epoch() == epoch && number.sequence() <= taken) {
                continue;
            }
            Plan plan = read.apply(message).orElse(null);
            if (plan != null) {
                due.add(plan);
                if (plan.epoch() == epoch && plan.sequence() == taken + 1) {
                    taken++;
                }
            }
        }
        return due;
    }
}
