package dev.caravan.api.plumbing.admission;

import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.net.IpAddress;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The origin policy keeps other sites' pages from using a visitor's browser to reach the API, where no token is
 * needed. Such a page either gives its own origin, or has had its own name resolve to this server, and then gives that
 * name as the host.
 */
public final class OriginPolicy {
    private final Set<String> allowedHosts;

    private final boolean doubtsEveryClient;

    /** @param doubtsEveryClient whether a client that shows no sign of a browser is checked too, since a page can hide them */
    public OriginPolicy(Set<String> allowedHosts, boolean doubtsEveryClient) {
        this.doubtsEveryClient = doubtsEveryClient;
        this.allowedHosts =
                allowedHosts.stream().map(it -> it.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    }

    /**
     * @param authority the host that the request names, with its port if it has one
     * @param tls a browser checks the name against the certificate, so then any name will do
     * @param header empty if absent
     */
    public void requireOwn(String authority, boolean tls, UnaryOperator<String> header) {
        String origin = header.apply("Origin");
        String site = header.apply("Sec-Fetch-Site");
        if (!doubtsEveryClient
                && origin.isEmpty()
                && site.isEmpty()
                && !header.apply("User-Agent").startsWith("Mozilla/")) {
            return;
        }
        String from = origin.replaceFirst("^https?://", "");
        boolean foreign =
                site.endsWith("-site") && !header.apply("Sec-Fetch-Mode").equals("navigate");
        // Behind a proxy that rewrites the host, only the browser's word and the list tell that a page is ours.
        boolean proxied = allowedHosts.contains(host(from)) && !allowedHosts.contains(host(authority));
        if (foreign || !(origin.isEmpty() || from.equalsIgnoreCase(authority) || proxied)) {
            throw refusal("a page of another origin may not use this API without a token");
        }
        String host = host(authority);
        if (!tls
                && !host.equals("localhost")
                && !allowedHosts.contains(host)
                && IpAddress.tryParse(host).isEmpty()) {
            throw refusal("this API may not be used by the name \"" + host + "\" without a token");
        }
    }

    private static String host(String authority) {
        return authority.replaceFirst(":\\d*$", "").replaceAll("^\\[|]$", "").toLowerCase(Locale.ROOT);
    }

    private static Refusal refusal(String why) {
        return new Refusal(
                Refusal.Reason.FORBIDDEN, why + ". If the name is yours, add it to caravan.http.allowed-hosts");
    }
}
