package dev.caravan.consul.diff;

import dev.caravan.model.job.Weights;
import dev.caravan.workload.CheckId;
import dev.caravan.workload.ResolvedCheck;
import dev.caravan.workload.ServiceId;
import dev.caravan.workload.address.Endpoint;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A held service is a service as a Consul agent holds it, with the checks attached to it. */
@RecordBuilder
public record HeldService(
        ServiceId id,
        String name,
        String kind,
        Address address,
        List<String> tags,
        Map<String, String> meta,
        Map<String, Address> taggedAddresses,
        Weights weights,
        boolean enableTagOverride,
        HeldMesh mesh,
        Map<CheckId, HeldCheck> checks)
        implements HeldServiceBuilder.With {

    /** The host is text, because anyone may have put anything there. */
    public record Address(String host, int port) {
        static Address of(Endpoint endpoint) {
            return new Address(endpoint.host().toString(), endpoint.port());
        }
    }

    /** Takes over, from the last reading of the same service, what a reading cannot show. */
    public HeldService after(@Nullable HeldService earlier) {
        if (earlier == null || checks.isEmpty()) {
            return this;
        }
        var merged = new HashMap<>(checks);
        merged.replaceAll((checkId, check) -> check.after(earlier.checks().get(checkId)));
        return withChecks(Map.copyOf(merged));
    }

    boolean holds(ResolvedCheck wanted) {
        HeldCheck held = checks.get(wanted.id());
        return held != null && held.matches(wanted);
    }
}
