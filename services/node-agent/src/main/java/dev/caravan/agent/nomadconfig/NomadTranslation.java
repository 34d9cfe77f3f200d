package dev.caravan.agent.nomadconfig;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A translation is the Caravan settings that the keys of a Nomad configuration come to.
 *
 * @param ignored the keys that have no equivalent. Never their values, which may be secrets
 */
public record NomadTranslation(Map<String, String> settings, SortedSet<String> ignored) {
    private static final String NODE = "caravan.node.";

    /** Each line gives a Nomad key and its setting. A {@code *} stands for a label or a map's key in both. */
    private static final Map<String, String> NAMES = """
            name                                          node.name
            region                                        node.region
            datacenter                                    node.datacenter
            client/node_class                             node.class
            client/node_pool                              node.pool
            client/meta/*                                 node.meta.*
            client/network_interface                      node.network-interface
            client/cpu_total_compute                      node.cpu-total-mhz
            client/memory_total_mb                        node.memory-total-mb
            client/min_dynamic_port                       node.min-dynamic-port
            client/max_dynamic_port                       node.max-dynamic-port
            client/reserved/cpu                           node.reserved.cpu-mhz
            client/reserved/memory                        node.reserved.memory-mb
            client/reserved/disk                          node.reserved.disk-mb
            client/reserved/reserved_ports                node.reserved.ports
            client/host_network/*/cidr                    node.host-networks.*.cidr
            client/host_network/*/interface               node.host-networks.*.interface
            client/host_network/*/reserved_ports          node.host-networks.*.reserved-ports
            client/host_volume/*/path                     node.host-volumes.*.path
            client/host_volume/*/read_only                node.host-volumes.*.read-only
            client/cni_path                               node.cni.path
            client/cni_config_dir                         node.cni.config-dir
            client/bridge_network_name                    node.bridge.name
            client/bridge_network_subnet                  node.bridge.subnet
            client/bridge_network_subnet_ipv6             node.bridge.subnet-ipv6
            client/bridge_network_hairpin_mode            node.bridge.hairpin
            client/gc_max_allocs                          node.ended-allocations-kept
            client/artifact/http_read_timeout             artifact.timeout
            client/artifact/decompression_file_count_limit artifact.max-entries
            client/template/function_denylist             template.disabled-functions
            client/options/driver.raw_exec.enable         node.raw-exec.enabled
            client/options/docker.endpoint                node.docker.endpoint
            client/options/docker.auth.config             node.docker.auth.config
            client/options/docker.auth.helper             node.docker.auth.helper
            client/options/docker.privileged.enabled      node.docker.allow-privileged
            client/options/docker.volumes.enabled         node.docker.volumes-enabled
            client/options/docker.volumes.selinuxlabel    node.docker.selinux-label
            client/options/docker.caps.allowlist          node.docker.allow-caps
            client/options/docker.caps.whitelist          node.docker.allow-caps
            client/options/docker.cleanup.image           node.docker.gc.image
            client/options/docker.cleanup.image.delay     node.docker.gc.image-delay
            plugin/raw_exec/config/enabled                node.raw-exec.enabled
            plugin/raw_exec/config/denied_host_uids       node.raw-exec.denied-host-uids
            plugin/raw_exec/config/denied_host_gids       node.raw-exec.denied-host-gids
            plugin/raw_exec/config/denied_envvars         node.raw-exec.denied-envvars
            plugin/exec/config/default_pid_mode           node.exec.default-pid-mode
            plugin/exec/config/default_ipc_mode           node.exec.default-ipc-mode
            plugin/exec/config/allow_caps                 node.exec.allow-caps
            plugin/exec/config/denied_host_uids           node.exec.denied-host-uids
            plugin/exec/config/denied_host_gids           node.exec.denied-host-gids
            plugin/java/config/default_pid_mode           node.java.default-pid-mode
            plugin/java/config/default_ipc_mode           node.java.default-ipc-mode
            plugin/java/config/allow_caps                 node.java.allow-caps
            plugin/docker/config/endpoint                 node.docker.endpoint
            plugin/docker/config/infra_image              node.docker.infra-image
            plugin/docker/config/allow_privileged         node.docker.allow-privileged
            plugin/docker/config/allow_caps               node.docker.allow-caps
            plugin/docker/config/allow_runtimes           node.docker.allow-runtimes
            plugin/docker/config/extra_labels             node.docker.extra-labels
            plugin/docker/config/pids_limit               node.docker.pids-limit
            plugin/docker/config/image_pull_timeout       node.docker.image-pull-timeout
            plugin/docker/config/pull_activity_timeout    node.docker.pull-activity-timeout
            plugin/docker/config/volumes/enabled          node.docker.volumes-enabled
            plugin/docker/config/volumes/selinuxlabel     node.docker.selinux-label
            plugin/docker/config/auth/config              node.docker.auth.config
            plugin/docker/config/auth/helper              node.docker.auth.helper
            plugin/docker/config/logging/type             node.docker.logging.type
            plugin/docker/config/logging/config/*         node.docker.logging.config.*
            plugin/docker/config/gc/image                 node.docker.gc.image
            plugin/docker/config/gc/image_delay           node.docker.gc.image-delay
            consul/token                                  node.consul.token
            consul/ca_file                                node.consul.ca-file
            consul/cert_file                              node.consul.cert-file
            consul/key_file                               node.consul.key-file
            consul/grpc_address                           mesh.grpc-address
            consul/grpc_ca_file                           mesh.grpc-ca-file
            vault/namespace                               vault.namespace
            vault/jwt_auth_backend_path                   vault.jwt-mount
            vault/ca_file                                 quarkus.tls.vault.trust-store.pem.certs
            vault/cert_file                               quarkus.tls.vault.key-store.pem.own.cert
            vault/key_file                                quarkus.tls.vault.key-store.pem.own.key
            """.lines().map(line -> line.split(" +", -1)).collect(
            Collectors.toUnmodifiableMap(
                    words -> words[0], words -> (words[1].startsWith("quarkus.") ? "" : "caravan.") + words[1]));

    private static final List<String> CONSUL_ADDRESS = List.of("consul", "address");
    private static final List<String> CONSUL_SSL = List.of("consul", "ssl");
    private static final List<String> VAULT_ADDRESS = List.of("vault", "address");
    private static final List<String> VAULT_ENABLED = List.of("vault", "enabled");

    /** These keys are read together, or say only what is so anyway. */
    private static final Set<List<String>> APART =
            Set.of(CONSUL_ADDRESS, CONSUL_SSL, VAULT_ADDRESS, VAULT_ENABLED, List.of("client", "enabled"));

    /** @param nomad as {@link NomadFiles} reads it */
    public static NomadTranslation of(Map<List<String>, String> nomad) {
        var result = new NomadTranslation(new TreeMap<>(), new TreeSet<>());
        nomad.forEach((path, value) -> {
            if (!APART.contains(path)) {
                result.add(path, value);
            }
        });
        boolean ssl = Boolean.parseBoolean(nomad.get(CONSUL_SSL));
        if (ssl || nomad.containsKey(CONSUL_ADDRESS)) {
            String address = nomad.getOrDefault(CONSUL_ADDRESS, "127.0.0.1:8500");
            result.put(
                    CONSUL_ADDRESS,
                    NODE + "consul.url",
                    address.contains("://") ? address : (ssl ? "https://" : "http://") + address);
        }
        if (Boolean.parseBoolean(nomad.get(VAULT_ENABLED))) {
            result.put(
                    VAULT_ADDRESS,
                    "caravan.vault.address",
                    nomad.getOrDefault(VAULT_ADDRESS, "https://vault.service.consul:8200"));
        }
        return result;
    }

    private void add(List<String> path, String value) {
        String exact = NAMES.get(String.join("/", path));
        if (exact != null) {
            put(path, exact, value);
            return;
        }
        for (int free = 0; free < path.size(); free++) {
            var pattern = new ArrayList<>(path);
            String key = pattern.set(free, "*");
            String name = NAMES.get(String.join("/", pattern));
            if (name != null) {
                put(path, name.replace("*", key.contains(".") ? '"' + key + '"' : key), value);
                return;
            }
        }
        ignored.add(String.join(".", path));
    }

    private void put(List<String> path, String setting, String value) {
        if (value.contains("{{") && !path.contains("meta") && !path.contains("logging")) {
            ignored.add(String.join(".", path) + " (an address template: set " + setting + ")");
        } else {
            settings.put(setting, value);
        }
    }
}
