package dev.caravan.agent.nomadconfig;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Harmless keys are those of Nomad's that Caravan can ignore without a task gaining anything. */
final class HarmlessKeys {
    /** Each word is an expression for a key, which also covers all that is inside it. */
    private static final Pattern ALWAYS = Pattern.compile(Stream.of(
                    // These are about Nomad's own process, data, listeners and servers.
                    """
                    data_dir plugin_dir bind_addr addresses advertise ports limits rpc tls acl server autopilot keyring
                    sentinel reporting ui telemetry http_api_response_headers log_\\w+ enable_syslog syslog_facility
                    eventlog enable_debug leave_on_(interrupt|terminate) disable_(update_check|anonymous_signature)
                    client/(enabled|servers|server_join|state_dir|alloc_dir|alloc_mounts_dir)
                    client/(no_host_uuid|network_speed|cpu_disable_dmidecode|reserved/iops|fingerprint)
                    client/(disk_total_mb|disk_free_mb|gc_volumes_on_node_gc)
                    client/gc_(interval|disk_usage_threshold|inode_usage_threshold|parallel_destroys)
                    consul/(auto_advertise|checks_use_advertise|tags|timeout|(client|server)_\\w+)
                    (consul|vault)/(name|allow_unauthenticated) consul/(service|task)_identity/(ttl|env|file)
                    vault/(token|create_from_role|task_token_ttl|default_identity)""",
                    // These are about what no task can use here.
                    """
                    client/(host_volumes_dir|host_volume_plugin_dir|common_plugin_dir|users)
                    client/artifact/(gcs|hg|s3)_timeout (consul|vault)/cluster
                    plugin/(?!(docker|exec|java|raw_exec)/)[^/]+ plugin/[^/]+/args
                    plugin/docker/config/(nvidia_runtime|windows_allow_insecure_container_admin)
                    client/options/docker\\.nvidia_runtime""",
                    // Without these, Caravan is as strict or stricter.
                    """
                    client/template/(disable_file_sandbox|use_client_consul_token)
                    client/artifact/(disable_filesystem_isolation|filesystem_isolation_extra_paths)
                    client/artifact/(disable_artifact_inspection|set_environment_variables)
                    plugin/exec/config/no_pivot_root plugin/raw_exec/config/no_cgroups
                    consul/(verify_ssl|share_ssl|ca_path|auth) vault/(tls_skip_verify|tls_server_name|ca_path)""",
                    // These only tune timing and housekeeping.
                    """
                    client/template/(max_stale|wait|wait_bounds|block_query_wait|(consul|vault|nomad)_retry)
                    plugin/docker/config/(gc/container|gc/dangling_containers|infra_image_pull_timeout)
                    plugin/docker/config/(container_exists_attempts|disable_log_collection|oom_score_adj)
                    client/options/(docker\\.cleanup\\.container|fingerprint\\.network\\.disallow_link_local)""")
            .flatMap(words -> Stream.of(words.split("\\s+", -1)))
            .collect(Collectors.joining("|", "(", ")(/.*)?")));

    /** Each line gives an expression for a key, and one for the values with which it asks for what is so anyway. */
    private static final List<String[]> WITH_VALUE =
            """
            client/cgroup_parent                                 /?(nomad(\\.slice)?)?
            client/preferred_address_family                      (ipv4)?
            client/bind_wildcard_default_host_network            true
            client/node_max_allocs                               0
            client/default_ineligible                            false
            client/(reservable_cores|reserved/cores|chroot_env)  ()
            client/options/fingerprint\\.(allow|white)list        ()
            client/options/fingerprint\\.(deny|black)list         (\\s|,|env_\\w+|landlock)*
            consul/namespace                                     (default)?
            consul/(service|task)_identity/aud                   (consul\\.io)?
            audit/enabled                                        false
            """.lines().map(line -> line.split(" +", -1)).toList();

    private HarmlessKeys() {}

    static boolean include(NomadKey key) {
        return ALWAYS.matcher(key.slashed()).matches()
                || WITH_VALUE.stream()
                        .anyMatch(rule ->
                                key.slashed().matches(rule[0]) && key.value().matches(rule[1]));
    }
}
