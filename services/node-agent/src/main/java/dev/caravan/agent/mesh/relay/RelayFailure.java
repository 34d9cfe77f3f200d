package dev.caravan.agent.mesh.relay;

import java.io.IOException;

/** A relay failure says why the Consul relay could not carry a connection. */
public record RelayFailure(Kind kind, String message) {
    public enum Kind {
        UNREACHABLE,
        CONNECTION_LIMIT,
        FILE_DESCRIPTORS
    }

    private static final String LIMIT = "limits.http_max_conns_per_client";

    public static RelayFailure of(IOException failure, ConsulPort target) {
        String said = String.valueOf(failure.getMessage());
        return said.contains("Too many open files")
                ? new RelayFailure(
                        Kind.FILE_DESCRIPTORS,
                        "the node agent has run out of file descriptors (" + said
                                + "): raise its limit, which is LimitNOFILE under systemd")
                : new RelayFailure(Kind.UNREACHABLE, target + " cannot be reached: " + said);
    }

    static RelayFailure heldBack(ConsulPort target) {
        return new RelayFailure(
                Kind.CONNECTION_LIMIT,
                "connections to " + target + " are held back, since this node has all that Consul's " + LIMIT
                        + " allows: raise it");
    }

    static RelayFailure unanswered(ConsulPort target) {
        return new RelayFailure(Kind.UNREACHABLE, target + " closed a connection without an answer");
    }

    static RelayFailure closedAtOnce(ConsulPort target) {
        return new RelayFailure(
                Kind.CONNECTION_LIMIT,
                target + " closed a new connection at once. Unless Consul was stopping, raise its " + LIMIT);
    }

    static RelayFailure turnedAway(ConsulPort target) {
        return new RelayFailure(
                Kind.CONNECTION_LIMIT,
                target + " turned a new connection away, as it does beyond " + LIMIT + ": raise it");
    }
}
