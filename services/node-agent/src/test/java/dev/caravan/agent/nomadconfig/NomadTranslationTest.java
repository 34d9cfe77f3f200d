package dev.caravan.agent.nomadconfig;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

        NomadTranslation read = NomadTranslation.of(NomadFiles.read(List.of(folder)));

        assertThat(read.settings())
                .containsOnly(
                        entry("caravan.node.datacenter", "south"),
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
                .containsExactly(
                        "client.network_interface (an address template: set caravan.node.network-interface)",
                        "client.options.user.denylist",
                        "data_dir",
                        "vault.token");
    }

    @Test
    void aMistakeIsShownAtItsPlace() throws IOException {
        Path file = Files.writeString(folder.resolve("client.hcl"), "name = \"elm\"\nclient {\n  node_class = \n}\n");

        assertThatThrownBy(() -> NomadFiles.read(List.of(file))).hasMessageContaining("client.hcl:3:");
    }
}
