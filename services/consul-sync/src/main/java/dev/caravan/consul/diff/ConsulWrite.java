package dev.caravan.consul.diff;

import dev.caravan.workload.CheckId;
import dev.caravan.workload.Registration;
import dev.caravan.workload.ServiceId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Consul write is one request that changes what a Consul agent holds. Each is safe to repeat. */
public sealed interface ConsulWrite {
    ServiceId service();

    /** Returns what the Consul agent holds once it has accepted the write, given what it held. */
    @Nullable
    HeldService applyTo(@Nullable HeldService before);

    /**
     * This write registers a service with all of its checks, so that the service is never seen without them.
     *
     * @param replaceChecks also drop every other check of the service
     */
    record Register(WantedService entry, List<String> tags, boolean replaceChecks) implements ConsulWrite {
        @Override
        public ServiceId service() {
            return entry.id();
        }

        @Override
        public HeldService applyTo(@Nullable HeldService before) {
            Registration service = entry.service();
            Map<CheckId, HeldCheck> earlier = before == null ? Map.of() : before.checks();
            var checks = new HashMap<CheckId, HeldCheck>(replaceChecks ? Map.of() : earlier);
            service.checks()
                    .forEach(check -> checks.put(check.id(), HeldCheck.written(check, earlier.get(check.id()))));
            return new HeldService(
                    service.id(),
                    service.name(),
                    service.kind(),
                    HeldService.Address.of(service.endpoint()),
                    tags,
                    entry.meta(),
                    entry.taggedAddresses(),
                    entry.weights(),
                    service.enableTagOverride(),
                    HeldMesh.of(service.mesh()),
                    Map.copyOf(checks));
        }
    }

    record Deregister(ServiceId service) implements ConsulWrite {
        @Override
        public @Nullable HeldService applyTo(@Nullable HeldService before) {
            return null;
        }
    }

    record DropCheck(ServiceId service, CheckId check) implements ConsulWrite {
        @Override
        public @Nullable HeldService applyTo(@Nullable HeldService before) {
            if (before == null) {
                return null;
            }
            var checks = new HashMap<>(before.checks());
            checks.remove(check);
            return before.withChecks(Map.copyOf(checks));
        }
    }
}
