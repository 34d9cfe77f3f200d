package dev.caravan.consul.sync.edge;

import dev.caravan.consul.sync.Registrar;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The catalog sweep removes what no Consul agent will: our entries under Consul agents that are gone, and removals that
 * one failed to pass on. An entry that a living Consul agent holds is never touched here, since it would only put it
 * back.
 */
final class CatalogSweep {
    private static final Logger LOG = Logger.getLogger(CatalogSweep.class);

    private final Registrar registrar;
    private boolean underWay;
    private boolean failing;

    CatalogSweep(Registrar registrar) {
        this.registrar = registrar;
    }

    void start(Collection<ConsulAgentLink> links) {
        if (underWay || links.isEmpty()) {
            return;
        }
        var steps = new ArrayList<Uni<Void>>();
        var datacenters = new HashSet<String>();
        for (ConsulAgentLink link : links) {
            steps.add(link.clearStranded());
            if (link.datacenter().filter(datacenters::add).isPresent()) {
                steps.add(clearGoneAgents(link.api()));
            }
        }
        underWay = true;
        all(steps).subscribe().with(_ -> finished(null), this::finished);
    }

    private Uni<Void> clearGoneAgents(ConsulApi api) {
        return api.goneAgents()
                .chain(agents -> all(agents.stream()
                        .map(agent -> api.removeFromCatalog(agent, entry -> registrar.isAbandoned(entry, agent)))
                        .toList()));
    }

    private void finished(@Nullable Throwable failure) {
        if (failure != null && !failing) {
            LOG.warnf("Cannot clear leftovers from Consul's catalog, and will keep trying: %s", failure.getMessage());
        }
        failing = failure != null;
        underWay = false;
    }

    /** Runs the steps one at a time. A failure is passed on only after the rest were tried. */
    private static Uni<Void> all(List<Uni<Void>> steps) {
        return steps.isEmpty()
                ? Uni.createFrom().voidItem()
                : Uni.join()
                        .all(steps)
                        .usingConcurrencyOf(1)
                        .andCollectFailures()
                        .replaceWithVoid();
    }
}
