package dev.caravan.api.features.services;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Provider;
import dev.caravan.model.kind.Kind;
import dev.caravan.workload.Registration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A catalog holds the instances of the built-in service provider at one index. It is derived from the allocations and
 * never stored, so an instance ends in the commit that ends its allocation. An earlier catalog serves only to spare
 * resolving what has not changed.
 */
public final class Catalog {
    public static final Catalog EMPTY = new Catalog(new ResolvedServicesCache<>(
            it -> it.registrations().only(Provider.NOMAD).services()));

    /** It is {@code passing} if every check of its service has passed. A missing result is not a pass. */
    public record Listed(Instance instance, boolean passing) {}

    private final ResolvedServicesCache<List<Registration>> resolved;

    private Catalog(ResolvedServicesCache<List<Registration>> resolved) {
        this.resolved = resolved;
    }

    /** The specifications that {@link #at} will need for that state. */
    public Stream<SpecHash> specsNeededAt(State state) {
        return resolved.specsNeededAt(state, state.table(Kind.ALLOCATION).all());
    }

    public Catalog at(State state, Map<SpecHash, Job> specs) {
        return new Catalog(resolved.at(state, state.table(Kind.ALLOCATION).all(), specs));
    }

    public Stream<Listed> all() {
        return resolved.all()
                .flatMap(entry -> entry.value().stream()
                        .map(it -> new Listed(
                                Instance.of(it, entry.allocation(), entry.node()), isPassing(it, entry.allocation()))));
    }

    private static boolean isPassing(Registration service, Allocation allocation) {
        return allocation.clientStatus() != ClientStatus.UNKNOWN
                && service.checks().stream()
                        .map(check -> allocation.agentChecks().get(check.key()))
                        .allMatch(result -> result != null && result.status() == CheckStatus.PASSING);
    }
}
