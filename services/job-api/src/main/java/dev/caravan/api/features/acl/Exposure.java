package dev.caravan.api.features.acl;

import dev.caravan.model.net.IpAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The exposure is the set of settings that together decide who can reach the cluster. */
public record Exposure(
        String host, boolean acls, boolean allowOpenNetwork, Optional<String> token, Optional<String> joinToken) {

    private static final int SHORTEST_TOKEN = 16;

    /** Each one is a reason not to start. */
    public List<String> problems() {
        var problems = new ArrayList<String>();
        if (!acls && !allowOpenNetwork && !isLoopback()) {
            problems.add(
                    "quarkus.http.host is " + host + " and ACLs are off, so whoever can reach it could run commands"
                            + " on every node. Set caravan.acl.enabled=true, or accept that with caravan.acl.allow-open-network=true");
        }
        if (token.isEmpty() && (acls || joinToken.isPresent())) {
            problems.add("caravan.token must be set with caravan.acl.enabled or caravan.join-token: without it the"
                    + " routes between the services are open to anyone");
        }
        if (token.isPresent() && token.equals(joinToken)) {
            problems.add("caravan.join-token must differ from caravan.token, which no node should hold");
        }
        token.filter(it -> acls && !isStrong(it)).ifPresent(_ -> problems.add(weak("caravan.token")));
        joinToken.filter(it -> !isStrong(it)).ifPresent(_ -> problems.add(weak("caravan.join-token")));
        return problems;
    }

    private boolean isLoopback() {
        return host.equals("localhost")
                || IpAddress.tryParse(host)
                        .filter(it -> it.value().isLoopbackAddress())
                        .isPresent();
    }

    private static boolean isStrong(String token) {
        return token.length() >= SHORTEST_TOKEN && token.chars().allMatch(c -> c > ' ' && c < 127 && c != ':');
    }

    private static String weak(String setting) {
        return setting + " must be at least " + SHORTEST_TOKEN
                + " ASCII characters with no space or colon: `openssl rand -hex 32` makes one";
    }
}
