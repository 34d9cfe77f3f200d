package dev.caravan.template.query;

import java.util.Map;

/** A query is something that a template reads from outside. Equal queries have one answer. */
public sealed interface TemplateQuery {
    /** Names the query for a user, as in "waiting for ...", without a write's arguments, which may be secret. */
    default String describe() {
        return switch (this) {
            case Key it -> "Consul key \"" + it.path + "\"" + it.scope.describe();
            case Keys it -> "Consul keys below \"" + it.prefix + "\"" + it.scope.describe();
            case Instances it -> "Consul service \"" + it.service + "\"" + it.scope.describe();
            case Services it -> "Consul's list of services" + it.scope.describe();
            case Node it -> "Consul node \"" + it.name + "\"" + it.scope.describe();
            case Nodes it -> "Consul's list of nodes" + it.scope.describe();
            case LocalAgent _ -> "the name of the local Consul agent";
            case Datacenters _ -> "Consul's list of datacenters";
            case Leaf it -> "the mesh certificate of \"" + it.service + "\"";
            case Roots _ -> "the mesh's root certificates";
            case BuiltInInstances it -> "service \"" + it.service + "\"";
            case BuiltInServices _ -> "the list of services";
            case Variable it -> "variable \"" + it.path + "\"" + inNamespace(it.namespace);
            case Variables it -> "variables below \"" + it.prefix + "\"" + inNamespace(it.namespace);
            case Secret it -> "Vault secret \"" + it.path + "\"";
            case SecretWrite it -> "Vault secret \"" + it.path + "\"";
            case SecretNames it -> "Vault secrets below \"" + it.path + "\"";
            case File it -> "file \"" + it.path + "\"";
            case Interfaces _ -> "the network interfaces";
        };
    }

    private static String inNamespace(String namespace) {
        return namespace.isEmpty() ? "" : " in namespace " + namespace;
    }

    /** These are answered with the body that Consul's HTTP API gives. */
    sealed interface Consul extends TemplateQuery {}

    /** These are answered with the body that the cluster's own API gives. */
    sealed interface Cluster extends TemplateQuery {}

    /** These are answered with Vault's whole reply. */
    sealed interface Vault extends TemplateQuery {}

    /** These are answered by the machine. */
    sealed interface Local extends TemplateQuery {}

    /** @param parameters Consul's own, such as {@code dc}, {@code ns} and {@code near} */
    record Scope(Map<String, String> parameters) {
        public static final Scope LOCAL = new Scope(Map.of());

        String describe() {
            return parameters.containsKey("dc") ? " in " + parameters.get("dc") : "";
        }
    }

    record Key(String path, Scope scope) implements Consul {}

    record Keys(String prefix, Scope scope) implements Consul {}

    /** This asks for all instances, whatever their health and tags, so that every filter shares one watch. */
    record Instances(String service, boolean connect, Scope scope) implements Consul {}

    record Services(Scope scope) implements Consul {}

    record Node(String name, Scope scope) implements Consul {}

    record Nodes(Scope scope) implements Consul {}

    record LocalAgent() implements Consul {}

    record Datacenters() implements Consul {}

    record Leaf(String service) implements Consul {}

    record Roots() implements Consul {}

    /** @param choose empty, or {@code COUNT|KEY} */
    record BuiltInInstances(String service, String choose) implements Cluster {}

    record BuiltInServices() implements Cluster {}

    /** @param namespace empty for the job's own */
    record Variable(String path, String namespace) implements Cluster {}

    record Variables(String prefix, String namespace) implements Cluster {}

    record Secret(String path) implements Vault {}

    record SecretWrite(String path, Map<String, String> arguments) implements Vault {
        @Override
        public String toString() {
            return describe();
        }
    }

    record SecretNames(String path) implements Vault {}

    record File(String path) implements Local {}

    /** The answer is a JSON list that has, for each address: Name, Address, Bits, Flags and Default. */
    record Interfaces() implements Local {}
}
