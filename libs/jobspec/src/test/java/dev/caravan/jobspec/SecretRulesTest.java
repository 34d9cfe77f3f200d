package dev.caravan.jobspec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.job.Secret;
import dev.caravan.model.job.Task;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        identity {; name = "../x"; file = true; }                            | letters, digits
        identity {; filepath = "local/t"; }                                  | needs file = true
        identity {; file = true; filepath = "../../t"; }                     | leads out
        identity {; change_mode = "signal"; }                                | is required for change_mode
        vault {; change_mode = "signal"; change_signal = "SIGHUPP"; }        | unknown signal
        secret "s" {; provider = "aws"; path = "a"; }                        | plugins are not supported
        secret "s" {; provider = "vault"; path = "a"; }                      | needs a vault block
        secret "s" {; provider = "nomad"; path = "a"; config {; ns = "b"; }; } | only setting is "namespace"
        """)
    void refuses(String block, String cause) {
        assertThat(Jobs.problems(() -> Jobs.job("", "", block)))
                .singleElement()
                .asString()
                .contains(cause);
    }

    @Test
    void theOldFormOfTheVaultBlockIsWarnedAbout() {
        assertThat(Jobs.read(Jobs.file("vault {; role = \"shop\"; policies = [\"db\"]; }", "", ""))
                        .warnings())
                .anyMatch(warning -> warning.contains("logs in with its role"));
    }

    @Test
    void anIdentityForConsulGetsAWarningOnlyWhereNothingLogsInWithIt() {
        String service = "service {; name = \"mill\"; task = \"grind\"; identity {; aud = [\"consul.io\"]; }; %s; }";

        assertThat(Jobs.read(Jobs.file(
                                "",
                                service.formatted("connect { native = true }"),
                                "identity { name = \"consul_default\" }"))
                        .warnings())
                .isEmpty();
        assertThat(Jobs.read(Jobs.file("", service.formatted(""), "")).warnings())
                .singleElement()
                .asString()
                .contains("only those in the mesh log in");
    }

    @Test
    void aTaskInheritsTheNearestVaultBlockAndEverySecret() {
        String secret = "secret \"%s\" {; provider = \"nomad\"; path = \"%s\"; };";
        Task task = Jobs.task(Jobs.job(
                "vault {; role = \"job\"; };" + secret.formatted("a", "job") + secret.formatted("b", "job"),
                "vault {; role = \"group\"; };" + secret.formatted("c", "group"),
                secret.formatted("b", "task")));
        assertThat(task.vault()).hasFieldOrPropertyWithValue("role", "group");
        assertThat(task.secrets()).extracting(Secret::path).containsExactly("task", "group", "job");
    }

    @Test
    void secretsThatEveryTaskInheritsCountAsBlocks() {
        String file = """
        job "mill" {
          dynamic "secret" {
            for_each = range(3000)
            labels   = ["s${secret.value}"]
            content {
              provider = "nomad"
              path     = "mill"
            }
          }
          dynamic "task" {
            for_each = range(3000)
            labels   = ["t${task.value}"]
            content { driver = "exec" }
          }
        }
        """;

        assertThat(Jobs.problems(() -> Jobs.parse(file)))
                .singleElement()
                .asString()
                .contains("secrets written out", "at most 20000 blocks");
    }
}
