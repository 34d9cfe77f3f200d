package dev.caravan.jobspec;

import static dev.caravan.jobspec.Jobs.file;
import static dev.caravan.jobspec.Jobs.problems;
import static dev.caravan.jobspec.Jobs.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.jobspec.periodic.LaunchTimes;
import dev.caravan.model.job.Job;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each row adds one mistake to a valid job, which must be refused for that alone. */
class RulesTest {
    private static void assertRefused(String file, String words) {
        assertThat(problems(() -> read(file))).singleElement().asString().contains(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type = "daemon"; periodic { cron = "@daily" }        | type: must be service, batch, system or sysbatch, not "daemon"
            id = "a b"                                           | id: cannot hold a space
            priority = 101                                       | priority: must be at most 100
            datacenters = [""]                                   | cannot hold an empty name
            periodic { cron = "@daily" }                         | only for jobs of type batch or sysbatch
            type = "batch"; periodic { cron = "0 25 * * *" }     | "25" does not suit the hour
            type = "batch"; periodic { crons = ["nightly"] }     | "nightly" is not a cron expression
            type = "batch"; periodic {}                          | needs either cron or crons
            type = "batch"; periodic { cron = "@daily"; time_zone = "Europe/Olso" } | did you mean "Europe/Oslo"
            type = "batch"; update {}                            | a job of type batch cannot have this block
            type = "system"; spread { attribute = "a" }          | is not for a system job
            update { auto_promote = true }                       | needs a canary count
            update { min_healthy_time = "6m" }                   | 6m must be shorter than healthy_deadline, which is 5m
            update { healthy_deadline = "10m" }                  | must be shorter than progress_deadline
            constraint { attribute = "a"; regexp = "(" }         | is not a regular expression
            constraint { attribute = "a"; regexp = "(a?){999}(a?){4}b{2}" } | the limit is 2500 elements
            constraint { attribute = "a"; regexp = "((a{99}){99}){99}" } | counted repeats
            constraint { attribute = "a"; version = "new" }      | is not a version constraint
            constraint { attribute = "a"; operator = "like" }    | unknown operator "like"
            constraint { attribute = "a" }                       | value: is required
            affinity { attribute = "a"; value = "b"; weight = 0 } | weight: cannot be 0
            spread { attribute = "a"; target "x" { percent = 60 }; target "y" { percent = 60 } } | more than 100
            """)
    void ofAJob(String mistake, String words) {
        assertRefused(file(mistake, "", ""), words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            count = 5; scaling { min = 1; max = 3 }              | 5 is outside the scaling block's bounds, 1 to 3
            restart { attempts = 9; interval = "1m" }            | 9 restarts, 15s apart, do not fit in an interval of 1m
            restart { attempts = 0; mode = "delay" }             | delay needs at least 1 attempt
            reschedule { attempts = 3 }                          | set unlimited = false
            reschedule { attempts = 5; interval = "7m"; unlimited = false } | 7m is too short for 5 attempts
            ephemeral_disk { size = 100 }                        | log storage (100 MB) must be less
            network { mode = "overlay" }                         | must be host, bridge, none or cni/NAME
            network { port "a" {}; port "a" {} }                 | duplicate port label "a"
            network { port "a" { static = 80 }; port "b" { static = 80 } } | static port 80 is already taken by port "a"
            network { port "a" { static = 70000 } }              | must be at most 65535
            service { name = "a"; port = "web" }                 | service "a" > port: port "web" is neither
            service { name = "a_b" }                             | RFC 1123
            service { name = "a"; address_mode = "driver" }      | only for a service inside a task
            service { name = "a"; address_mode = "alloc" }       | needs a group network
            service { meta = { "a.b" = 1 } }                     | meta key "a.b"
            service {}; service { provider = "nomad" }           | the same provider
            volume "v" { type = "host" }                         | source: is required
            task "grind" { driver = "qemu" }                     | duplicate task "grind"
            task "alloc" { driver = "qemu" }                     | is reserved
            task "sift" { driver = "docker" }                    | image: is required by the docker driver
            """)
    void ofAGroup(String mistake, String words) {
        assertRefused(file("", mistake, ""), words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kill_signal = "SIGTREM"                              | did you mean "SIGTERM"
            kill_timeout = "1h"                                  | progress_deadline
            resources { cpu = 50; cores = 1 }                    | cannot be set together with cpu
            resources { memory = 5 }                             | must be at least 10
            resources { memory_max = 100 }                       | cannot be less than memory
            lifecycle { hook = "before" }                        | must be prestart, poststart or poststop
            constraint { distinct_hosts = true }                 | not a task
            service { port = "web" }                             | port "web" is neither
            volume_mount { volume = "grain" }                    | declares no volume "grain"
            template { data = "a"; destination = "../../a" }     | leads out of the allocation's folder
            env { A = "\\u0000" }                                | NUL
            """)
    void ofATask(String mistake, String words) {
        assertRefused(file("", "", mistake), words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type = "ping"                                        | must be http, tcp, grpc or script, not "ping"
            type = "http"                                        | path: is required for an http check
            type = "http"; path = "http://a/b"                   | not a whole URL
            type = "script"; command = "x"                       | must name the task
            type = "script"; command = "x"; task = "grnd"        | did you mean "grind"
            type = "tcp"; address_mode = "auto"                  | auto is only for services
            type = "tcp"; on_update = "ignore"; check_restart { limit = 1 } | cannot be ignore
            """)
    void ofACheck(String mistake, String words) {
        String service = "service { port = 80; check { interval = \"5s\"; timeout = \"1s\"; " + mistake + " } }";
        assertRefused(file("", service, ""), words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            netwrk_mode = "host"                                 | did you mean "network_mode"
            mount { tagret = "/a" }                              | no setting "mount.tagret"; did you mean "target"
            args = "-v"                                          | args: must be a list of strings
            privileged = "yes"                                   | must be true or false
            ports = ["web"]                                      | the network has no port "web"
            """)
    void ofADriversConfig(String mistake, String words) {
        assertRefused(
                file(
                        "",
                        "task \"sift\" { driver = \"docker\"; config { image = \"sieve\"; %s } }".formatted(mistake),
                        ""),
                words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "*/15 * * * *",
                "0 0 L * *",
                "0 0 * * 5L",
                "0 9 * * MON-FRI",
                "0 0 1,15 JAN ?",
                "5 0 0 15W * 1#2 2030"
            })
    void cronsThatNomadTakes(String cron) {
        Job job = Jobs.job("type = \"batch\"; periodic { cron = \"" + cron + "\" }", "", "");

        assertThat(job.periodic().spec()).isEqualTo(cron);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Local", "EST", "Europe/Oslo"})
    void aTimeZoneThatIsAcceptedCanBeLaunchedIn(String zone) {
        Job job = Jobs.job("type = \"batch\"; periodic { cron = \"@daily\"; time_zone = \"" + zone + "\" }", "", "");

        assertThat(new LaunchTimes(job.periodic()).after(Instant.EPOCH)).isPresent();
    }

    @Test
    void aSettingOfAnotherKindOfCheckIsWarnedAbout() {
        String service =
                "service { port = 80; check { type = \"tcp\"; path = \"/\"; interval = \"5s\"; timeout = \"1s\" } }";

        assertThat(read(file("", service, "")).warnings())
                .singleElement()
                .asString()
                .contains("path: is ignored");
    }

    @Test
    void repeatsSideBySideAddUpAndDoNotMultiply() {
        assertThat(Jobs.job("constraint { attribute = \"a\"; regexp = \"(ab){100}(cd){100}\" }", "", "")
                        .constraints())
                .hasSize(1);
    }
}
