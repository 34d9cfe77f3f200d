package dev.caravan.cli.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.model.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The Consul setup works out what Consul lacks for tasks to log in. Its names are those of Nomad's documentation. A
 * rule, role or policy that exists is never changed, since an operator may have narrowed or widened it.
 *
 * @param keys where Consul finds the cluster's public keys; empty to leave an existing method as it is
 */
record ConsulSetup(HttpEndpoint consul, String method, Optional<KeySource> keys, List<String> namespaces) {
    /** @param authority PEM, or empty for the system's */
    record KeySource(String url, String authority) {}

    /** A change is one {@code PUT} to Consul's ACL API. */
    record Change(String description, String path, Object body) {}

    private record Named(String name) {}

    private record BindingRule(
            String authMethod, String description, String selector, String bindType, String bindName) {}

    static final String NODE_POLICY = "caravan-node";
    static final String ROLE_PREFIX = "nomad-tasks-";

    private static final String NODE_RULES = """
            agent_prefix ""   { policy = "read" }
            node_prefix ""    { policy = "read" }
            service_prefix "" { policy = "write" }
            """;

    /** The slash keeps the namespace "shop" out of the keys of "shop-eu". */
    private static final String TASK_RULES = """
            key_prefix "%s/" { policy = "read" }
            node_prefix "" { policy = "read" }
            service_prefix "" { policy = "read" }
            """;

    private static final List<String> CLAIMS =
            List.of("nomad_namespace", "nomad_job_id", "nomad_task", "nomad_service");

    /** Returns the changes in an order in which each needs only those before it. */
    List<Change> changes() {
        List<String> policies = names("policies");
        List<String> roles = names("roles");
        var changes = new ArrayList<Change>();
        Optional<JsonNode> held = heldMethod();
        held.ifPresentOrElse(it -> repointed(it).ifPresent(changes::add), () -> changes.add(newMethod()));
        changes.addAll(missingRules(held.isPresent()));
        if (!policies.contains(NODE_POLICY)) {
            changes.add(policy(NODE_POLICY, "Caravan's agents and consul-sync", NODE_RULES));
        }
        for (String namespace : namespaces) {
            String name = ROLE_PREFIX + namespace;
            requireDistinct(
                    name, Stream.concat(roles.stream(), namespaces.stream().map(it -> ROLE_PREFIX + it)));
            if (!roles.contains(name)) {
                String description = "The tasks of Caravan's namespace " + namespace;
                if (!policies.contains(name)) {
                    changes.add(policy(name, description, TASK_RULES.formatted(namespace)));
                }
                changes.add(new Change(
                        "Create the role " + name + ", with the policy of that name",
                        "role",
                        Map.of("Name", name, "Description", description, "Policies", List.of(new Named(name)))));
            }
        }
        return changes;
    }

    void apply(Change change) {
        consul.send("PUT", "/v1/acl/" + change.path(), change.body());
    }

    /** The method sets no {@code MaxTokenTTL}, since a token must last as long as its task. */
    private Change newMethod() {
        KeySource source = keys.orElseThrow(() -> new CommandFailure("Consul has no auth method " + method
                + " yet: give --jwks-url, such as http://HOST:4646/.well-known/jwks.json."));
        ObjectNode body = Json.MAPPER.valueToTree(Map.of(
                "Name",
                method,
                "Type",
                "jwt",
                "Description",
                "Caravan's workload identities",
                "Config",
                Map.of(
                        "JWTSupportedAlgs", List.of("RS256"),
                        "BoundAudiences", List.of("consul.io"),
                        "ClaimMappings", CLAIMS.stream().collect(Collectors.toMap(it -> it, it -> it)))));
        return new Change(
                "Create the auth method " + method + ", which trusts the keys at " + source.url(),
                "auth-method",
                withKeys(body, source));
    }

    private Optional<Change> repointed(JsonNode held) {
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        var before = new KeySource(
                held.at("/Config/JWKSURL").asText(),
                held.at("/Config/JWKSCACert").asText());
        if (!held.path("Type").asText().equals("jwt") || before.url().isEmpty()) {
            throw new CommandFailure("Consul's auth method " + method
                    + " is no JWT method with a JWKS URL. Make another with --auth-method NAME.");
        }
        return keys.filter(it -> !it.equals(before))
                .map(source -> new Change(
                        "Make the auth method %s trust the keys at %s%s, and no longer those at %s"
                                .formatted(
                                        method,
                                        source.url(),
                                        source.authority().equals(before.authority()) ? "" : " under another authority",
                                        before.url()),
                        "auth-method/" + method,
                        withKeys(held.deepCopy(), source)));
    }

    private static ObjectNode withKeys(ObjectNode method, KeySource source) {
        ObjectNode config = method.withObjectProperty("Config").put("JWKSURL", source.url());
        if (source.authority().isEmpty()) {
            config.remove("JWKSCACert");
        } else {
            config.put("JWKSCACert", source.authority());
        }
        return method;
    }

    /** Any rule for services counts, because a second one would undo the limits of an operator's selector. */
    private List<Change> missingRules(boolean methodExists) {
        List<BindingRule> held =
                methodExists ? get("binding-rules?authmethod=" + method).list(BindingRule.class) : List.of();
        var services = new BindingRule(
                method,
                "A service in the mesh acts as itself",
                "\"nomad_service\" in value",
                "service",
                "${value.nomad_service}");
        var tasks = new BindingRule(
                method,
                "A task has its namespace's role",
                "\"nomad_service\" not in value",
                "role",
                ROLE_PREFIX + "${value.nomad_namespace}");
        var missing = new ArrayList<Change>();
        if (held.stream().noneMatch(it -> it.bindType().equals(services.bindType()))) {
            missing.add(new Change("Create the binding rule for services", "binding-rule", services));
        }
        if (held.stream().noneMatch(it -> it.bindName().equals(tasks.bindName()))) {
            missing.add(new Change("Create the binding rule for tasks", "binding-rule", tasks));
        }
        return missing;
    }

    private static Change policy(String name, String description, String rules) {
        return new Change(
                "Create the policy " + name + ":\n" + rules.indent(4).stripTrailing(),
                "policy",
                Map.of("Name", name, "Description", description, "Rules", rules));
    }

    private static void requireDistinct(String role, Stream<String> others) {
        others.filter(it -> it.equalsIgnoreCase(role) && !it.equals(role))
                .findFirst()
                .ifPresent(other -> {
                    throw new CommandFailure("Consul ignores case in names, so " + role + " and " + other
                            + " would be one role. Give one of the namespaces another name.");
                });
    }

    private Optional<JsonNode> heldMethod() {
        return names("auth-methods").contains(method)
                ? Optional.of(get("auth-method/" + method).json())
                : Optional.empty();
    }

    private List<String> names(String kind) {
        return get(kind).list(Named.class).stream().map(Named::name).toList();
    }

    private HttpReply get(String path) {
        return consul.send("GET", "/v1/acl/" + path, null);
    }
}
