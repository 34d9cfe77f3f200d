package dev.caravan.consul.wire;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.consul.diff.CheckOutput;
import dev.caravan.consul.diff.HeldCheck;
import dev.caravan.consul.diff.HeldService;
import dev.caravan.model.job.Weights;
import dev.caravan.model.json.Json;
import dev.caravan.workload.CheckId;
import dev.caravan.workload.ServiceId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** This class reads Consul's lists, keeping only the services whose ids have Caravan's form. */
public final class ConsulListings {
    private ConsulListings() {}

    /** Reads the answers of {@code /v1/agent/services} and {@code /v1/agent/checks}. */
    public static List<HeldService> ofAgent(byte[] services, byte[] checks) throws IOException {
        var checksOfService = new HashMap<String, Map<CheckId, HeldCheck>>();
        forEachValue(
                checks,
                check -> checksOfService
                        .computeIfAbsent(check.path("ServiceID").asText(), _ -> new HashMap<>())
                        .put(new CheckId(check.path("CheckID").asText()), check(check)));
        var held = new ArrayList<HeldService>();
        forEachValue(services, service -> {
            if (hasOurForm(service)) {
                held.add(service(
                        service, checksOfService.getOrDefault(service.path("ID").asText(), Map.of())));
            }
        });
        return held;
    }

    /** Reads the answer of {@code /v1/catalog/node-services/NODE}. */
    public static List<HeldService> ofCatalogNode(byte[] node) throws IOException {
        return Json.MAPPER
                .readTree(node)
                .path("Services")
                .valueStream()
                .filter(ConsulListings::hasOurForm)
                .map(service -> service(service, Map.of()))
                .toList();
    }

    /** Reads one value at a time, because the tree of a list of thousands would be many times its size. */
    private static void forEachValue(byte[] object, Consumer<JsonNode> action) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(object)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("the answer is not one of Consul's");
            }
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                parser.nextToken();
                JsonNode value = Json.MAPPER.readTree(parser);
                action.accept(value);
            }
        }
    }

    private static boolean hasOurForm(JsonNode service) {
        return new ServiceId(service.path("ID").asText()).allocation().isPresent();
    }

    private static HeldService service(JsonNode service, Map<CheckId, HeldCheck> checks) {
        JsonNode weights = service.path("Weights");
        return new HeldService(
                new ServiceId(service.path("ID").asText()),
                service.path("Service").asText(),
                service.path("Kind").asText(""),
                address(service),
                service.path("Tags").valueStream().map(JsonNode::asText).toList(),
                map(service.path("Meta"), JsonNode::asText),
                map(service.path("TaggedAddresses"), ConsulListings::address),
                new Weights(
                        weights.path("Passing").asInt(1),
                        weights.path("Warning").asInt(1)),
                service.path("EnableTagOverride").asBoolean(),
                ProxyJson.read(service),
                Map.copyOf(checks));
    }

    private static HeldCheck check(JsonNode check) {
        String type = check.path("Type").asText("");
        return new HeldCheck(
                check.path("Name").asText(),
                type,
                check.path("Notes").asText(""),
                HeldCheck.statusOf(check.path("Status").asText()),
                CheckOutput.of(type, check.path("Output").asText("")),
                false);
    }

    private static HeldService.Address address(JsonNode holder) {
        return new HeldService.Address(
                holder.path("Address").asText(""), holder.path("Port").asInt());
    }

    private static <T> Map<String, T> map(JsonNode object, Function<JsonNode, T> read) {
        return object.propertyStream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, each -> read.apply(each.getValue())));
    }
}
