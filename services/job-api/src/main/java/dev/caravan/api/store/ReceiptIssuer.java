package dev.caravan.api.store;

import dev.caravan.events.trust.Receipts;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The receipt issuer issues this replica's {@link Receipts}, and has the committer check those that are shown to it. */
public final class ReceiptIssuer {
    private static final int FORMAT = 2;

    private final Committer committer;
    private final String token;

    /** @param token the cluster's, or empty */
    public ReceiptIssuer(Committer committer, String token) {
        this.committer = committer;
        this.token = token;
    }

    /** The receipt covers all that this replica has shown so far. It is empty while the format level has no receipts. */
    public String issue() {
        return committer.replica().state().formatLevel() < FORMAT
                ? ""
                : receipts().issue(committer.lineage().head());
    }

    /** Completes once no timeline goes on that these receipts disprove. Those that this cluster did not issue count for nothing. */
    public CompletableFuture<?> check(Stream<String> shown) {
        Receipts receipts = receipts();
        return committer
                .check(shown.flatMap(it -> receipts.verified(it).stream()).toList())
                .thenAccept(checked -> {
                    if (!checked) {
                        throw committer.outage();
                    }
                });
    }

    private Receipts receipts() {
        return new Receipts(token, committer.replica().state().cluster());
    }
}
