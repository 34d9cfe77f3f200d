package dev.caravan.template.function;

import dev.caravan.template.query.TemplateQuery;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** These functions read Consul's keys and values. */
final class KeyFunctions {
    private static final String PAIRS = "[]*dependency.KeyPair";

    private KeyFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.string(
                "key",
                1,
                call -> call.string(0).isEmpty()
                        ? ""
                        : lookUp(call).orElseThrow(() -> call.context().waitFor(key(call))));
        table.addPredicate("keyExists", 1, call -> lookUp(call).isPresent());
        table.string(
                "keyOrDefault",
                2,
                call -> lookUp(call).filter(value -> !value.isEmpty()).orElse(call.string(1)));
        table.add("ls", 1, call -> pairs(call, false, false));
        table.add("safeLs", 1, call -> pairs(call, false, true));
        table.add("tree", 1, call -> pairs(call, true, false));
        table.add("safeTree", 1, call -> pairs(call, true, true));
        table.add("byKey", 1, KeyFunctions::byKey);
        table.add("explode", 1, KeyFunctions::explode);
    }

    private static TemplateQuery key(FunctionCall call) {
        ConsulSelector selector = ConsulSelector.ofKey(call.string(0));
        return new TemplateQuery.Key(selector.name(), selector.scope());
    }

    private static Optional<String> lookUp(FunctionCall call) {
        return ConsulSelector.ofKey(call.string(0)).name().isEmpty()
                ? Optional.empty()
                : call.context().json(key(call)).items().findFirst().map(KeyFunctions::valueOf);
    }

    private static String valueOf(JsonView pair) {
        pair.budget().bytes(pair.get("Value").text().length());
        return ByteStrings.of(Base64.getMimeDecoder().decode(pair.get("Value").text()));
    }

    private static GoValue pairs(FunctionCall call, boolean deep, boolean required) {
        if (call.string(0).isEmpty()) {
            return new GoValue.Seq(PAIRS, List.of());
        }
        ConsulSelector selector = ConsulSelector.ofKey(call.string(0));
        var query = new TemplateQuery.Keys(selector.name(), selector.scope());
        String prefix = ByteStrings.encode(selector.name());
        var pairs = new ArrayList<GoValue>();
        call.context().json(query).items().forEach(pair -> {
            String path = pair.get("Key").text();
            String key = path.substring(path.startsWith(prefix) ? prefix.length() : 0)
                    .replaceFirst("^/+", "");
            if (!key.isEmpty() && !key.endsWith("/") && (deep || !key.contains("/"))) {
                pairs.add(pair.as("*dependency.KeyPair")
                        .with("Path", path)
                        .with("Key", key)
                        .with("Value", valueOf(pair))
                        .numbers("CreateIndex", "ModifyIndex", "LockIndex", "Flags")
                        .texts("Session")
                        .build());
            }
        });
        if (required && pairs.isEmpty()) {
            throw call.context().waitFor(query);
        }
        return new GoValue.Seq(PAIRS, pairs);
    }

    private static GoValue byKey(FunctionCall call) {
        var groups = new GoMap("map[string]map[string]*dependency.KeyPair", GoValue.Nothing.MISSING);
        for (GoValue.Struct pair : pairsGiven(call)) {
            String[] parts = keyOf(pair, call).split("/", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                call.budget().elements(8);
                var fields = new LinkedHashMap<>(pair.fields());
                fields.put("Key", GoValue.of(parts[1]));
                var group = (GoMap) groups.entries().computeIfAbsent(parts[0], _ -> new GoMap());
                group.put(parts[1], new GoValue.Struct(pair.type(), fields, null));
            }
        }
        return groups;
    }

    private static GoValue explode(FunctionCall call) {
        var nested = new GoMap();
        pairsGiven(call)
                .forEach(pair -> TemplateMapFunctions.putAtPath(nested, keyOf(pair, call), pair.field("Value"), call));
        return nested;
    }

    private static List<GoValue.Struct> pairsGiven(FunctionCall call) {
        return call.structs(0, "the result of ls or tree", "Key", "Value");
    }

    private static String keyOf(GoValue.Struct pair, FunctionCall call) {
        String key = new JsonView(pair.field("Key"), call.budget()).text();
        call.budget().bytes(key.length());
        return key;
    }
}
