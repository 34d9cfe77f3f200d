package dev.caravan.ledger.membership;

import java.util.Set;

/** An invitation is what an agent shows to be let in. A known node needs none, since its secret proves who it is. */
public sealed interface Invitation {
    Invitation TRUSTED = new Trusted();

    /** The agent holds the cluster's token, or the cluster has none. */
    record Trusted() implements Invitation {}

    /** The agent holds {@code caravan.join-token}, which admits to these pools. */
    record Configured(String secretHash, Set<String> pools) implements Invitation {}

    /** The agent shows some other secret, which may be that of a stored join token. */
    record Other(String secretHash) implements Invitation {}
}
