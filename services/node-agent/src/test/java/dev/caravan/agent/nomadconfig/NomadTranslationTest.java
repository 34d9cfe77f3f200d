package dev.caravan.agent.nomadconfig;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NomadTranslationTest {
    @TempDir
    Path folder;

    @Test
    void aFolderOfOldAndNewFilesBecomesSettingsAndTheRestIsNamed() throws IOException {
        Files.writeString(folder.resolve("a.hcl"), "\uFEFF" + """
                datacenter = "north"
                data_dir   = "/opt/nomad"
                client {
                  enabled = true
                  network_interface = "{{ GetDefaultInterfaces | attr \\"name\\" }}"
                  meta { "rack.row" = "${seven}" }
                  options = { "driver.raw_exec.enable" = "1", "user.denylist" = "root" }
                  reserved { reserved_ports = "0-1024,8500-8600" }
                  host_volume "données" { path = "/srv/a" }
                  host_volume "logs" {
                    path      = "/srv/b"
                    read_only = true
                  }
                }
                plugin "docker" {
                  config {
                    allow_caps = ["chown", "net_raw"]
                    volumes { enabled = true }
                  }
                }
                consul {
                  address = "10.0.0.2:8501"
                  ssl     = true
                }
                vault {
                  address = "https://vault.example:8200"
                  token   = "hunter2"
                }
                """.replace("\n", "\r\n"));
        Files.writeString(folder.resolve("b.json"), """
                {"datacenter": "south", "vault": {"enabled": true}, "client": [{"cpu_total_compute": 4000}]}""");
        Files.writeString(folder.resolve("nomad.env"), "not = configuration = at all");

        NomadTranslation read = translated();

        assertThat(read.problems()).isEmpty();

        assertThat(read.settings())
                .containsOnly(
                        entry("caravan.node.datacenter", "south"),
                        entry("caravan.node.denied-users", "root"),
                        entry("caravan.node.max-kill-timeout", "PT30S"),
                        entry("caravan.artifact.max-entries", "4096"),
                        entry("caravan.template.disabled-functions", "plugin,writeToFile,executeTemplate"),
                        entry("caravan.node.cpu-total-mhz", "4000"),
                        entry("caravan.node.meta.\"rack.row\"", "${seven}"),
                        entry("caravan.node.raw-exec.enabled", "1"),
                        entry("caravan.node.reserved.ports", "0-1024,8500-8600"),
                        entry("caravan.node.host-volumes.données.path", "/srv/a"),
                        entry("caravan.node.host-volumes.logs.path", "/srv/b"),
                        entry("caravan.node.host-volumes.logs.read-only", "true"),
                        entry("caravan.node.docker.allow-caps", "chown,net_raw"),
                        entry("caravan.node.docker.volumes-enabled", "true"),
                        entry("caravan.node.consul.url", "https://10.0.0.2:8501"),
                        entry("caravan.vault.address", "https://vault.example:8200"));
        assertThat(read.ignored())
                .containsExactly("client.enabled", "client.network_interface", "data_dir", "vault.token");
    }

    @Test
    void everyRestrictionBecomesASetting() throws IOException {
        Files.writeString(folder.resolve("a.hcl"), """
                client {
                  disable_remote_exec = true
                  max_kill_timeout    = "1m30s"
                  chroot_env { "/bin/" = "/bin", "/etc/passwd" = "/etc/passwd" }
                  options {
                    "driver.whitelist"          = "exec, docker"
                    "driver.denylist"           = "java"
                    "driver.blacklist"          = "raw_exec"
                    "user.blacklist"            = "root,ops"
                    "user.checked_drivers"      = "exec,docker"
                    "env.blacklist"             = "DB_URL"
                    "docker.privileged.enabled" = "true"
                  }
                  template { function_blacklist = ["env"] }
                  artifact {
                    http_read_timeout              = "10m"
                    git_timeout                    = "2m"
                    http_max_size                  = "2GiB"
                    decompression_size_limit       = "100MB"
                    decompression_file_count_limit = 10
                  }
                }
                plugin "docker" {
                  config {
                    volumes { enabled = true }
                  }
                }
                """);
        Files.writeString(folder.resolve("b.hcl"), """
                client { disable_remote_exec = false }
                plugin "docker" {
                  config { allow_privileged = false }
                }
                """);

        assertThat(translated().settings())
                .containsOnly(
                        entry("caravan.node.disable-remote-exec", "true"),
                        entry("caravan.node.max-kill-timeout", "PT1M30S"),
                        entry("caravan.node.exec.system-folders", "/bin,/etc/passwd"),
                        entry("caravan.node.java.system-folders", "/bin,/etc/passwd"),
                        entry("caravan.node.allowed-drivers", "exec, docker"),
                        entry("caravan.node.denied-drivers", "java,raw_exec"),
                        entry("caravan.node.denied-users", "root,ops"),
                        entry("caravan.node.user-checked-drivers", "exec,docker"),
                        entry("caravan.node.denied-envvars", "DB_URL"),
                        entry("caravan.node.docker.allow-privileged", "false"),
                        entry("caravan.template.disabled-functions", "env"),
                        entry("caravan.artifact.timeout", "PT2M"),
                        entry("caravan.artifact.max-download-mb", "2048"),
                        entry("caravan.artifact.max-unpacked-mb", "95"),
                        entry("caravan.artifact.max-entries", "10"));
    }

    @Test
    void anOrdinaryFileHasNoProblem() throws IOException {
        Files.writeString(folder.resolve("client.hcl"), """
                bind_addr          = "{{ GetPrivateIP }}"
                log_level          = "INFO"
                leave_on_terminate = true
                advertise { http = "{{ GetPrivateIP }}" }
                server { enabled = false }
                acl { enabled = true }
                tls { http = true }
                telemetry { prometheus_metrics = true }
                client {
                  node_class        = ""
                  cpu_total_compute = 0
                  network_speed     = 0
                  gc_interval       = "1m"
                  server_join { retry_join = ["192.0.2.1"] }
                  options { "fingerprint.denylist" = "env_aws,env_gce" }
                  template { disable_file_sandbox = true }
                }
                plugin "nomad-driver-podman" {
                  config { socket_path = "unix:///run/podman.sock" }
                }
                plugin "docker" {
                  config {
                    pids_limit = 0
                    gc {
                      dangling_containers { enabled = false }
                    }
                  }
                }
                consul {
                  address          = "127.0.0.1:8500"
                  client_auto_join = true
                }
                consul {
                  name    = "other"
                  address = "192.0.2.7:8500"
                }
                """);

        var read = new NomadTranslation(
                NomadFiles.read(List.of(folder)), Set.of("caravan.token", "caravan.tls.cert-file")::contains);

        assertThat(read.problems()).isEmpty();
        assertThat(read.settings())
                .containsEntry("caravan.node.consul.url", "http://127.0.0.1:8500")
                .containsEntry("caravan.node.denied-users", "root,Administrator")
                .doesNotContainKeys("caravan.node.cpu-total-mhz", "caravan.node.docker.pids-limit");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"client": {"allow_anything": false}}                          | client.allow_anything            | remove it
            {"client": {"options": {"user.denylst": "hunter2"}}}           | client.options.user.denylst      | remove it
            {"client": {"reserved": {"cores": "0-1"}}}                     | client.reserved.cores            | remove it
            {"consul": {"namespace": "hunter2"}}                           | consul.namespace                 | remove it
            {"plugin": {"docker": {"config": {"tls": {"ca": "/ca.pem"}}}}} | plugin.docker.config.tls.ca      | remove it
            {"client": {"chroot_env": {"/opt/etc": "/etc"}}}               | client.chroot_env./opt/etc       | system-folders
            {"client": {"network_interface": "{{ GetPrivateInterfaces }}"}} | client.network_interface        | Set caravan.node.network-interface
            {"acl": {"enabled": true}}                                     | acl.enabled                      | Set caravan.token
            {"tls": {"rpc": true, "http": false}}                          | tls.rpc                          | Set caravan.tls.cert-file
            {"tls": {"verify_https_client": true}}                         | tls.verify_https_client          | Set caravan.tls.verify-clients
            {"client": {"artifact": {"http_max_size": "huge"}}}            | client.artifact.http_max_size    | write a size
            """)
    void aKeyThatMayBeARestrictionIsAProblem(String content, String key, String remedy) throws IOException {
        Path file = Files.writeString(folder.resolve("client.json"), content);

        assertThat(translated().problems())
                .singleElement()
                .asString()
                .startsWith(file + ": " + key + ": ")
                .contains(remedy)
                .doesNotContain("hunter2");
    }

    @Test
    void consulsAuthMethodsAreTakenAndAnAudienceOfOnesOwnIsSentToJobApi() throws IOException {
        Files.writeString(folder.resolve("client.hcl"), """
                consul {
                  task_auth_method    = "tasks"
                  service_auth_method = "services"
                  task_identity {
                    aud = ["consul.io"]
                    ttl = "1h"
                  }
                  service_identity { aud = ["consul.example.com"] }
                }
                """);

        assertThat(translated().settings())
                .containsEntry("caravan.node.consul.task-auth-method", "tasks")
                .containsEntry("caravan.node.consul.service-auth-method", "services");
        assertThat(translated().problems())
                .singleElement()
                .asString()
                .contains("caravan.identity.consul-service-audience");
    }

    @Test
    void aDrainOnShutdownIsOnWhereItsBlockIs() throws IOException {
        Files.writeString(folder.resolve("a.hcl"), "client {\n drain_on_shutdown {}\n}");
        assertThat(translated().settings()).containsEntry("caravan.node.drain-on-shutdown.enabled", "true");

        Files.writeString(folder.resolve("b.json"), """
                {"client": {"drain_on_shutdown": [{"deadline": "1h30m", "force": true, "ignore_system_jobs": true}]}}""");

        assertThat(translated().problems()).isEmpty();
        assertThat(translated().settings())
                .contains(
                        entry("caravan.node.drain-on-shutdown.deadline", "PT1H30M"),
                        entry("caravan.node.drain-on-shutdown.force", "true"),
                        entry("caravan.node.drain-on-shutdown.ignore-system-jobs", "true"));
    }

    private NomadTranslation translated() throws IOException {
        return new NomadTranslation(NomadFiles.read(List.of(folder)), _ -> false);
    }

    @Test
    void aMistakeIsShownAtItsPlace() throws IOException {
        Path file = Files.writeString(folder.resolve("client.hcl"), "name = \"elm\"\nclient {\n  node_class = \n}\n");

        assertThatThrownBy(() -> NomadFiles.read(List.of(file))).hasMessageContaining("client.hcl:3:");
    }
}
