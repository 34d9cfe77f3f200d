package dev.caravan.api.features.internal.edge;

import dev.caravan.api.store.edge.Store;
import dev.caravan.events.internal.InternalPaths;
import dev.caravan.events.trust.HeldReceipts;
import dev.caravan.events.trust.Receipts;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** This filter checks a service's {@link Receipts} before it is told anything of the cluster, and gives it a new one. */
class ReceiptFilter {
    private static final Set<String> PATHS = Stream.of(
                    InternalPaths.CLUSTER,
                    InternalPaths.LEASE,
                    InternalPaths.NODES,
                    InternalPaths.ASSIGNMENTS,
                    InternalPaths.REVISIONS)
            .map(InternalPaths.ROOT::concat)
            .collect(Collectors.toUnmodifiableSet());

    private final Store store;

    ReceiptFilter(Store store) {
        this.store = store;
    }

    @ServerRequestFilter
    Uni<Void> check(ContainerRequestContext request) {
        String shown = request.getHeaderString(Receipts.HEADER);
        return shown != null && applies(request)
                ? store.checkReceipts(Stream.of(shown.split(",", HeldReceipts.MOST)))
                        .replaceWithVoid()
                : Uni.createFrom().voidItem();
    }

    @ServerResponseFilter
    void issue(ContainerRequestContext request, ContainerResponseContext response) {
        String receipt = response.getStatus() < 400 && applies(request)
                ? store.receipts().issue()
                : "";
        if (!receipt.isEmpty()) {
            response.getHeaders().putSingle(Receipts.HEADER, receipt);
        }
    }

    private static boolean applies(ContainerRequestContext request) {
        return PATHS.contains(request.getUriInfo().getPath());
    }
}
