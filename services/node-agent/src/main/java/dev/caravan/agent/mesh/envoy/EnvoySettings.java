package dev.caravan.agent.mesh.envoy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.mesh.envoy.EnvoyBootstrap.BadSetting;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import dev.caravan.workload.address.PortChoice;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Envoy settings are the {@code envoy_} keys of a proxy's {@code config}. */
record EnvoySettings(JsonNode config, Map<String, String> variables) {
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w+)}|(\\w+))");

    boolean has(String key) {
        return !text(key).isEmpty();
    }

    String text(String key) {
        return config.path(key).asText("");
    }

    List<String> texts(String key) {
        return has(key)
                ? List.of(text(key))
                : config.path(key).valueStream().map(JsonNode::asText).toList();
    }

    /** Reads a value that holds JSON objects, with commas between them. */
    List<JsonNode> fragments(String key) throws BadSetting {
        try {
            List<JsonNode> objects = Json.read("[" + text(key) + "]", JsonNode.class)
                    .valueStream()
                    .toList();
            if (objects.stream().allMatch(JsonNode::isObject)) {
                return objects;
            }
        } catch (UncheckedIOException malformed) {
            throw new BadSetting(key, "is not valid JSON");
        }
        throw new BadSetting(key, "must hold JSON objects, with commas between them");
    }

    EnvoyAddress bindAddress(String key) throws BadSetting {
        return inet(text(key)).orElseThrow(() -> new BadSetting(key, "must be IP:PORT"));
    }

    /** Consul lets such a URL name variables of the environment. */
    EnvoyAddress sink(String key) throws BadSetting {
        String url = VARIABLE.matcher(text(key))
                .replaceAll(found -> Matcher.quoteReplacement(
                        variables.getOrDefault(Objects.requireNonNullElse(found.group(1), found.group(2)), "")));
        if (url.startsWith("unix://")) {
            return new EnvoyAddress.Pipe(url.substring("unix://".length()));
        }
        return inet(url.startsWith("udp://") ? url.substring("udp://".length()) : "")
                .orElseThrow(() -> new BadSetting(key, "must be udp://IP:PORT or unix:///PATH"));
    }

    private static Optional<EnvoyAddress> inet(String text) {
        int colon = text.lastIndexOf(':');
        if (colon < 0 || !(PortChoice.parse(text.substring(colon + 1)) instanceof PortChoice.Literal(int port))) {
            return Optional.empty();
        }
        return IpAddress.tryParse(text.substring(0, colon).replaceAll("^\\[|]$", ""))
                .map(address -> new EnvoyAddress.Inet(address.toString(), port));
    }
}
