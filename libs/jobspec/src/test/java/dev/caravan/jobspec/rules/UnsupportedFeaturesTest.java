package dev.caravan.jobspec.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.jobspec.InvalidJob;
import dev.caravan.jobspec.JobContext;
import dev.caravan.jobspec.JobFiles;
import dev.caravan.jobspec.JobSource;
import dev.caravan.jobspec.ParsedJob;
import dev.caravan.model.driver.ConfigSchema;
import dev.caravan.model.driver.DriverType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class UnsupportedFeaturesTest {
    private static final JobContext HERE = new JobContext("global", null);

    @Test
    void theDocsListExactlyWhatIsWarnedAboutOrRefused() throws IOException {
        var rows = new LinkedHashSet<String>();
        rows.add(row(
                "`driver`: " + names(UnsupportedFeatures.ABSENT_DRIVERS),
                "no node has it, so the group is not placed"));
        for (DriverType driver : DriverType.ALL) {
            List<String> keys = driver.schema().keysOf(ConfigSchema.Form.IGNORED);
            if (!keys.isEmpty()) {
                rows.add(row("`config` of `" + driver + "`: " + names(keys), "the task runs without it"));
            }
        }
        rows.add(row("`volume` of type `csi`", "no node has it, so the group is not placed"));
        UnsupportedFeatures.GAPS.forEach(gap -> rows.add(row("`" + gap.name() + "`", gap.effect())));
        for (RefusedFeatures.Feature feature : RefusedFeatures.Feature.values()) {
            rows.add(row("`" + feature.setting + "`", feature.remedy));
        }

        List<String> documented = Files.readAllLines(Path.of("../../docs/jobs.md")).stream()
                .dropWhile(line -> !line.equals("## What is not supported"))
                .skip(1)
                .takeWhile(line -> !line.startsWith("## "))
                .filter(line -> line.startsWith("| `"))
                .toList();

        assertThat(documented).containsExactlyElementsOf(rows);
    }

    @Test
    void everyGapIsWarnedAboutByName() throws IOException {
        var warnings = new ArrayList<>(warnings(Files.readString(Path.of("src/test/resources/every-block.nomad.hcl"))));
        warnings.addAll(warnings("""
                job "odds" {
                  group "ends" {
                    update { stagger = "1s" }
                    volume "kept" { type = "host", source = "kept" }
                    network { mbits = 1, device = "eth0", cidr = "192.0.2.0/24", ip = "192.0.2.1" }
                    service {
                      check { type = "tcp", port = 80, interval = "5s", timeout = "1s", advertise = "x" }
                    }
                    task "bits" {
                      driver = "qemu"
                      resources { secrets = 2, disk = 1, iops = 1 }
                    }
                  }
                }"""));

        assertThat(UnsupportedFeatures.GAPS)
                .allSatisfy(gap -> assertThat(warnings)
                        .anyMatch(warning -> warning.contains(": " + gap.name() + " is not supported")));
        assertThat(warnings).anyMatch(warning -> warning.contains("the qemu driver is not supported"));
        assertThat(warnings).anyMatch(warning -> warning.contains("CSI volumes are not supported"));
    }

    @Test
    void whatDecidesWhereWhenOrWithWhatRightsIsRefusedByName() {
        ParsedJob job = JobFiles.parse(JobSource.of("f", """
                job "odds" {
                  multiregion {
                    region "global" { count = 1 }
                  }
                  group "ends" {
                    consul { cluster = "b", namespace = "b", partition = "b" }
                    network { mode = "bridge" }
                    volume "kept" {
                      type = "host"
                      source = "kept"
                      sticky = true
                      access_mode = "single-node-reader-only"
                      attachment_mode = "block-device"
                      mount_options { mount_flags = ["noexec"] }
                    }
                    service {
                      name = "ends"
                      port = 80
                      cluster = "b"
                      connect {
                        sidecar_service {
                          proxy {
                            transparent_proxy {}
                          }
                        }
                      }
                    }
                    task "bits" {
                      driver = "docker"
                      config { image = "x", isolation = "hyperv" }
                      vault { cluster = "b", policies = ["db"] }
                      csi_plugin { id = "plates", type = "node" }
                      schedule {
                        cron { start = "0 22 * * * *", end = "0 5" }
                      }
                      resources {
                        cores = 1
                        numa { affinity = "require" }
                      }
                    }
                  }
                  group "old" {
                    task "bits" {
                      driver = "docker"
                      config { image = "x" }
                      resources {
                        network { mode = "bridge" }
                      }
                    }
                  }
                }"""));

        assertThatThrownBy(() -> job.read(HERE))
                .isInstanceOfSatisfying(
                        InvalidJob.class,
                        refusal -> assertThat(RefusedFeatures.Feature.values())
                                .allSatisfy(feature -> assertThat(refusal.problems())
                                        .anyMatch(it -> it.contains(
                                                feature.setting + " is not supported: " + feature.remedy))));
    }

    @Test
    void namingTheDefaultsIsFine() {
        assertThat(warnings("""
                job "odds" {
                  task "bits" {
                    driver = "docker"
                    config { image = "x" }
                    consul { cluster = "default", namespace = "default", partition = "default" }
                    vault { cluster = "default" }
                  }
                }""")).isEmpty();
    }

    @Test
    void aWarningPointsAtItsPlaceOnce() {
        assertThat(warnings("""
                job "odds" {
                  type = "system"
                  update { stagger = "1s" }
                  task "bits" {
                    driver = "docker"
                    config { image = "x", isolation = "process" }
                  }
                }"""))
                .containsExactly(
                        "f:3:22: update > stagger: update.stagger is not supported: health alone paces a rollout",
                        "f:6:27: group \"bits\" > task \"bits\" > config > isolation: isolation is not supported: the task runs without it");
    }

    @Test
    void noDeclaredDriverIsListedAsAbsent() {
        assertThat(DriverType.ALL)
                .extracting(DriverType::name)
                .doesNotContainAnyElementsOf(UnsupportedFeatures.ABSENT_DRIVERS);
    }

    private static List<String> warnings(String file) {
        return JobFiles.parse(JobSource.of("f", file)).read(HERE).warnings();
    }

    private static String row(String setting, String effect) {
        return "| " + setting + " | " + effect + " |";
    }

    private static String names(List<?> names) {
        return names.stream().map(name -> "`" + name + "`").collect(Collectors.joining(", "));
    }
}
