package dev.caravan.agent.nomadconfig;

import dev.caravan.hcl.go.GoDuration;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A translation is the Caravan settings that the keys of a Nomad configuration come to. */
public final class NomadTranslation {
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
            client/max_kill_timeout                       node.max-kill-timeout
            client/drain_on_shutdown                      node.drain-on-shutdown.enabled
            client/drain_on_shutdown/deadline             node.drain-on-shutdown.deadline
            client/drain_on_shutdown/force                node.drain-on-shutdown.force
            client/drain_on_shutdown/ignore_system_jobs   node.drain-on-shutdown.ignore-system-jobs
            client/disable_remote_exec                    node.disable-remote-exec
            client/artifact/http_read_timeout             artifact.timeout
            client/artifact/git_timeout                   artifact.timeout
            client/artifact/http_max_size                 artifact.max-download-mb
            client/artifact/decompression_size_limit      artifact.max-unpacked-mb
            client/artifact/decompression_file_count_limit artifact.max-entries
            client/template/function_blacklist            template.disabled-functions
            client/template/function_denylist             template.disabled-functions
            client/options/driver.allowlist               node.allowed-drivers
            client/options/driver.whitelist               node.allowed-drivers
            client/options/driver.denylist                node.denied-drivers
            client/options/driver.blacklist               node.denied-drivers
            client/options/user.denylist                  node.denied-users
            client/options/user.blacklist                 node.denied-users
            client/options/user.checked_drivers           node.user-checked-drivers
            client/options/env.denylist                   node.denied-envvars
            client/options/env.blacklist                  node.denied-envvars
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
            plugin/java/config/denied_host_uids           node.java.denied-host-uids
            plugin/java/config/denied_host_gids           node.java.denied-host-gids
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
            consul/task_auth_method                       node.consul.task-auth-method
            consul/service_auth_method                    node.consul.service-auth-method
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

    /** Nomad restricts this much where its files say nothing, and Caravan by itself does not. */
    private static final Map<String, String> NOMADS_DEFAULTS = Map.of(
            NODE + "denied-users",
            "root,Administrator",
            NODE + "max-kill-timeout",
            "PT30S",
            "caravan.artifact.max-entries",
            "4096",
            "caravan.template.disabled-functions",
            "plugin,writeToFile,executeTemplate");

    /** Each of these keys turns on a protection, which the setting beside it must give in its place. */
    private static final Map<String, String> PROTECTIONS = Map.of(
            "acl/enabled", "caravan.token",
            "tls/http", "caravan.tls.cert-file",
            "tls/rpc", "caravan.tls.cert-file",
            "tls/verify_https_client", "caravan.tls.verify-clients");

    /** Where two spellings of one of these lists are given, both count. */
    private static final Pattern DENY_LIST =
            Pattern.compile(".*\\.(denied-(drivers|users|envvars)|disabled-functions)");
    /** For these, 0 is Nomad's word for no limit, and leaves Caravan's own in force. */
    private static final Pattern LIMIT = Pattern.compile("caravan\\.artifact\\..*|.*\\.pids-limit");

    private static final Pattern SIZE = Pattern.compile("(?i)(\\d+(?:\\.\\d+)?) *(?:([kmgtp])(i?))?b?");
    private static final Pattern DEFAULT_INTERFACE =
            Pattern.compile("\\{\\{ *GetDefaultInterfaces *(\\| *limit 1 *)?\\| *attr \"name\" *}}");
    private static final Set<String> READ_TOGETHER =
            Set.of("consul/address", "consul/ssl", "vault/address", "vault/enabled");

    private final Map<String, String> settings = new TreeMap<>();
    private final SortedSet<String> ignored = new TreeSet<>();
    private final List<String> problems = new ArrayList<>();
    private final Predicate<String> isOverridden;

    /** @param isOverridden whether a setting is given in Caravan's own configuration */
    public NomadTranslation(List<NomadKey> keys, Predicate<String> isOverridden) {
        this.isOverridden = isOverridden;
        var together = new HashMap<String, NomadKey>();
        var roots = new ArrayList<NomadKey>();
        // A plugin's block overrides the older options, and "allowlist" overrides "whitelist".
        for (NomadKey key : keys.stream()
                .sorted(Comparator.comparing(NomadKey::slashed).reversed())
                .sorted(Comparator.comparing(it -> it.path().getFirst().equals("plugin")))
                .toList()) {
            if (READ_TOGETHER.contains(key.slashed())) {
                together.put(key.slashed(), key);
            } else if (key.slashed().startsWith("client/chroot_env/")) {
                roots.add(key);
            } else {
                add(key);
            }
        }
        addresses(together);
        systemFolders(roots);
        NOMADS_DEFAULTS.forEach(settings::putIfAbsent);
    }

    public Map<String, String> settings() {
        return Collections.unmodifiableMap(settings);
    }

    /** Returns the harmless keys that have no equivalent. */
    public SortedSet<String> ignored() {
        return Collections.unmodifiableSortedSet(ignored);
    }

    /** Returns why the agent must not start: each names a file, a key and what to do, and never a value. */
    public List<String> problems() {
        return List.copyOf(problems);
    }

    private void add(NomadKey key) {
        Optional<String> setting = settingOf(key.path());
        String own = PROTECTIONS.get(key.slashed());
        if (setting.isPresent()) {
            if (!key.isUnset()) {
                put(key, setting.get(), key.value());
            }
        } else if (Boolean.parseBoolean(key.value()) && own != null && !isOverridden.test(own)) {
            problem(
                    key,
                    "this protects Nomad's agent, and Caravan's has settings of its own. Set " + own
                            + " as docs/security.md describes, or remove the key");
        } else if (HarmlessKeys.include(key)) {
            ignored.add(key.toString());
        } else if (key.slashed().matches("consul/(task|service)_identity/aud")) {
            problem(
                    key,
                    "job-api decides what identities say. Give it this value as caravan.identity.consul-"
                            + key.path().get(1).replace("_identity", "-audience") + ", and remove the key here");
        } else {
            problem(
                    key,
                    "Caravan cannot honour this key, and it may be a restriction. If the node is safe without it,"
                            + " remove it, or point caravan.nomad-config at a copy that lacks it");
        }
    }

    private static Optional<String> settingOf(List<String> path) {
        String exact = NAMES.get(String.join("/", path));
        for (int free = 0; exact == null && free < path.size(); free++) {
            var pattern = new ArrayList<>(path);
            String label = pattern.set(free, "*");
            String name = NAMES.get(String.join("/", pattern));
            if (name != null) {
                return Optional.of(name.replace("*", label.contains(".") ? '"' + label + '"' : label));
            }
        }
        return Optional.ofNullable(exact);
    }

    private void addresses(Map<String, NomadKey> keys) {
        NomadKey ssl = keys.get("consul/ssl");
        NomadKey consul = keys.get("consul/address");
        String scheme = ssl != null && Boolean.parseBoolean(ssl.value()) ? "https://" : "http://";
        if (consul != null && !consul.value().isEmpty()) {
            put(consul, NODE + "consul.url", (consul.value().contains("://") ? "" : scheme) + consul.value());
        } else if (scheme.equals("https://")) {
            settings.put(NODE + "consul.url", "https://127.0.0.1:8500");
        }
        NomadKey enabled = keys.get("vault/enabled");
        NomadKey vault = keys.get("vault/address");
        if (enabled != null && Boolean.parseBoolean(enabled.value())) {
            put(
                    vault == null ? enabled : vault,
                    "caravan.vault.address",
                    vault == null ? "https://vault.service.consul:8200" : vault.value());
        }
    }

    private void systemFolders(List<NomadKey> roots) {
        var paths = new TreeSet<String>();
        for (NomadKey key : roots) {
            Path source = Path.of(key.path().getLast()).normalize();
            paths.add(source.toString());
            if (!source.equals(Path.of("/", key.value()).normalize())
                    && !(isOverridden.test(NODE + "exec.system-folders")
                            && isOverridden.test(NODE + "java.system-folders"))) {
                problem(
                        key,
                        "a task sees a system folder only at the host's own path. Map it to itself, or set " + NODE
                                + "exec.system-folders and " + NODE + "java.system-folders");
            }
        }
        if (!paths.isEmpty()) {
            settings.put(NODE + "exec.system-folders", String.join(",", paths));
            settings.put(NODE + "java.system-folders", String.join(",", paths));
        }
    }

    private void put(NomadKey key, String setting, String value) {
        if (value.contains("{{") && !key.path().contains("meta") && !key.path().contains("logging")) {
            if (isOverridden.test(setting) || DEFAULT_INTERFACE.matcher(value).matches()) {
                ignored.add(key.toString());
            } else {
                problem(key, "address templates are not evaluated. Set " + setting + " to what this one gives");
            }
        } else if (LIMIT.matcher(setting).matches() && value.matches("0[a-zA-Z]*")) {
            ignored.add(key.toString());
        } else if (setting.endsWith("timeout") || setting.endsWith("-delay") || setting.endsWith("deadline")) {
            putDuration(key, setting);
        } else if (setting.startsWith("caravan.artifact.") && setting.endsWith("-mb")) {
            putSize(key, setting);
        } else if (DENY_LIST.matcher(setting).matches()) {
            settings.merge(setting, value, (old, more) -> old + "," + more);
        } else if (!value.isBlank() || !(setting.endsWith("allowed-drivers") && settings.containsKey(setting))) {
            settings.put(setting, value);
        }
    }

    /** Where two keys share a setting, the shorter time counts. */
    private void putDuration(NomadKey key, String setting) {
        GoDuration.parse(key.value())
                .ifPresentOrElse(
                        time -> settings.merge(
                                setting,
                                time.toString(),
                                (old, next) -> Duration.parse(old).compareTo(time) < 0 ? old : next),
                        () -> problem(key, "write a duration, such as \"30s\""));
    }

    private void putSize(NomadKey key, String setting) {
        Matcher size = SIZE.matcher(key.value().strip());
        if (!size.matches()) {
            problem(key, "write a size, such as \"100MB\"");
            return;
        }
        int power = size.group(2) == null ? 0 : "kmgtp".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
        double bytes =
                Double.parseDouble(size.group(1)) * Math.pow("i".equalsIgnoreCase(size.group(3)) ? 1024 : 1000, power);
        settings.put(setting, Long.toString(Math.max(1, (long) bytes >> 20)));
    }

    private void problem(NomadKey key, String what) {
        problems.add(key.file() + ": " + key + ": " + what);
    }
}
