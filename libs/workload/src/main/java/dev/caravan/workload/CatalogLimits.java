package dev.caravan.workload;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Catalog limits say what Consul accepts as a service's name and meta. */
final class CatalogLimits {
    /** Consul allows 64 pairs, and consul-sync adds up to six. */
    private static final int MAX_PAIRS = 58;

    private static final int MAX_VALUE_BYTES = 512;
    private static final Pattern DNS_LABEL = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?");
    private static final Pattern CATALOG_NAME = Pattern.compile("\\w[\\w.-]{0,254}");
    private static final Pattern META_KEY = Pattern.compile("[\\w-]{1,128}");

    private CatalogLimits() {}

    static Optional<String> name(String name) {
        return DNS_LABEL.matcher(name).matches()
                ? Optional.empty()
                : Optional.of("name must be 1 to 63 letters, digits and dashes, with no dash at either end (RFC 1123)");
    }

    /** Under Nomad, a group's service may take a name such as {@code my_job} from a variable, and Consul holds it. */
    static Optional<String> interpolatedName(String name, boolean ofGroup) {
        if (name.contains("${")) {
            return Optional.of("name refers to a variable that is not set here");
        }
        return ofGroup && CATALOG_NAME.matcher(name).matches() ? Optional.empty() : name(name);
    }

    static List<String> meta(Map<String, String> meta) {
        var problems = new ArrayList<String>();
        if (meta.size() > MAX_PAIRS) {
            problems.add("meta has " + meta.size() + " keys, and at most " + MAX_PAIRS + " fit in Consul");
        }
        meta.forEach(
                (key, value) -> metaEntry(key, value).ifPresent(it -> problems.add("meta key \"" + key + "\" " + it)));
        return problems;
    }

    private static Optional<String> metaEntry(String key, String value) {
        if (!META_KEY.matcher(key).matches()) {
            return Optional.of("must be 1 to 128 letters, digits, dashes and underscores for Consul to accept it");
        }
        if (key.startsWith("consul-") || key.startsWith("caravan-")) {
            return Optional.of("has a reserved prefix: rename it");
        }
        if (value.getBytes(StandardCharsets.UTF_8).length > MAX_VALUE_BYTES) {
            return Optional.of("has a value longer than Consul's limit of " + MAX_VALUE_BYTES + " bytes");
        }
        return Optional.empty();
    }
}
