package dev.caravan.consul.diff;

import dev.caravan.model.id.AllocId;
import dev.caravan.workload.CheckId;
import dev.caravan.workload.ServiceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** This diff finds the writes that turn what a Consul agent holds for one allocation into what is wanted. */
public final class RegistrationDiff {
    private RegistrationDiff() {}

    /**
     * Registrations come before removals, so that a service whose id changes is never absent.
     *
     * @param ours whether an entry that is not wanted may be removed
     */
    public static List<ConsulWrite> between(
            AllocId allocation,
            List<WantedService> wanted,
            Map<ServiceId, HeldService> held,
            Predicate<HeldService> ours) {
        var writes = new ArrayList<ConsulWrite>();
        var unwanted = new TreeMap<>(held);
        for (WantedService entry : wanted) {
            writes.addAll(writesFor(allocation, entry, unwanted.remove(entry.id())));
        }
        unwanted.values().stream().filter(ours).forEach(each -> writes.add(new ConsulWrite.Deregister(each.id())));
        return writes;
    }

    private static List<ConsulWrite> writesFor(AllocId allocation, WantedService entry, @Nullable HeldService held) {
        if (held == null) {
            return List.of(new ConsulWrite.Register(entry, entry.tagsToWrite(null), false));
        }
        List<CheckId> surplus = held.checks().keySet().stream()
                .filter(check -> !entry.has(check))
                .toList();
        List<CheckId> outdated =
                surplus.stream().filter(check -> check.isOf(allocation)).toList();
        var writes = new ArrayList<ConsulWrite>();
        if (!entry.matches(held)) {
            // Replacing would also drop what others attached, such as an operator's maintenance mode.
            boolean replace = !outdated.isEmpty() && outdated.size() == surplus.size();
            writes.add(new ConsulWrite.Register(entry, entry.tagsToWrite(held), replace));
            if (replace) {
                return writes;
            }
        }
        outdated.forEach(check -> writes.add(new ConsulWrite.DropCheck(entry.id(), check)));
        return writes;
    }
}
