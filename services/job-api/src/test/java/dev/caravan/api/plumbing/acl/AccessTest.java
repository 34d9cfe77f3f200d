package dev.caravan.api.plumbing.acl;

import static dev.caravan.api.plumbing.acl.Capability.ALLOC_NODE_EXEC;
import static dev.caravan.api.plumbing.acl.Capability.READ_JOB;
import static dev.caravan.api.plumbing.acl.Capability.READ_LOGS;
import static dev.caravan.api.plumbing.acl.Capability.SUBMIT_JOB;
import static dev.caravan.api.plumbing.acl.VariableCapability.LIST;
import static dev.caravan.api.plumbing.acl.VariableCapability.READ;
import static dev.caravan.api.plumbing.acl.VariableCapability.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.plumbing.acl.Policy.Area;
import dev.caravan.api.plumbing.acl.Policy.Level;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.model.id.AllocId;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest {
    private static Access with(String... policies) {
        return Access.of(
                Stream.of(policies).map(it -> PolicyReader.read("p", it)).toList(), null);
    }

    @Test
    void onlyTheClosestLabelCounts() {
        Access access = with("""
                namespace "*" { policy = "write" }
                namespace "prod-*" { policy = "read" }
                namespace "prod-web" { capabilities = ["read-logs"] }
                """);
        assertThat(access.may("dev", SUBMIT_JOB)).isTrue();
        assertThat(access.may("dev", ALLOC_NODE_EXEC)).isFalse();
        assertThat(access.may("prod-db", SUBMIT_JOB)).isFalse();
        assertThat(access.may("prod-db", READ_JOB)).isTrue();
        assertThat(access.may("prod-web", READ_JOB)).isFalse();
        assertThat(access.may("prod-web", READ_LOGS)).isTrue();
    }

    @Test
    void policiesAddUpAndADenialWins() {
        String read = "namespace { policy = \"read\" }\nnode { policy = \"write\" }";
        Access both =
                with(read, "namespace \"default\" { capabilities = [\"submit-job\"] }\nnode { policy = \"read\" }");
        assertThat(both.may("default", READ_JOB) && both.may("default", SUBMIT_JOB))
                .isTrue();
        assertThat(both.has(Area.NODE, Level.WRITE)).isTrue();
        assertThat(both.has(Area.AGENT, Level.READ)).isFalse();

        Access denied = with(read, "namespace \"default\" { policy = \"deny\" }\nnode { policy = \"deny\" }");
        assertThat(denied.may("default", READ_JOB) || denied.knowsOf("default") || denied.has(Area.NODE, Level.READ))
                .isFalse();
    }

    @Test
    void aNameThatNoNamespaceCanHaveMatchesNoGlob() {
        Access access = with("namespace \"*-dev\" { policy = \"write\" }");
        assertThat(access.may("web-dev", READ_JOB)).isTrue();
        assertThat(access.may("prod/web-dev", READ_JOB)).isFalse();
    }

    @Test
    void variablesGoByPath() {
        Access access = with("""
                namespace "web" {
                  policy = "write"
                  variables {
                    path "app/*" { capabilities = ["read"] }
                    path "app/drop/*" { capabilities = ["write"] }
                    path "app/root" { capabilities = ["deny"] }
                  }
                }
                """);
        assertThat(access.mayVariable("web", "app/a/b", READ) && access.mayVariable("web", "app/a/b", LIST))
                .isTrue();
        assertThat(access.mayVariable("web", "app/a/b", WRITE)).isFalse();
        assertThat(access.mayVariable("web", "app/drop/x", WRITE)).isTrue();
        assertThat(access.mayVariable("web", "app/drop/x", READ)).isFalse();
        assertThat(access.mayVariable("web", "app/root", LIST)).isFalse();
        assertThat(access.mayVariable("web", "other", READ)).isFalse();
        assertThat(access.mayVariable("db", "app/a", READ)).isFalse();
    }

    @Test
    void aTaskReadsItsOwnVariablesAndItsNamespacesServices() {
        Access task = Access.of(List.of(), new AuthenticatedTask("web", "shop", "app", "main", new AllocId("a")));
        assertThat(task.mayVariable("web", "nomad/jobs/shop/app", READ)).isTrue();
        assertThat(task.mayVariable("web", "nomad/jobs/shop/app", WRITE)).isFalse();
        assertThat(task.mayVariable("web", "nomad/jobs/till", READ)).isFalse();
        assertThat(task.mayVariable("db", "nomad/jobs/shop", READ)).isFalse();
        assertThat(task.mayReadServices("web")).isTrue();
        assertThat(task.mayReadServices("db") || task.may("web", READ_JOB)).isFalse();
    }

    @Test
    void poolsAndVolumesReadAlikeInJson() {
        for (String rules : List.of("""
                node_pool "gpu-*" { policy = "read" }
                host_volume "certs" { policy = "read" }
                namespace "web" { policy = "read" }
                """, """
                {"node_pool": {"gpu-*": {"policy": "read"}}, "host_volume": {"certs": {"policy": "read"}},
                 "namespace": {"web": {"policy": "read"}}}""")) {
            Access access = with(rules);
            assertThat(access.mayPool("gpu-1", PoolCapability.READ)
                            && access.mayMount("certs", true)
                            && access.may("web", READ_JOB))
                    .isTrue();
            assertThat(access.mayPool("gpu-1", PoolCapability.WRITE)
                            || access.mayMount("certs", false)
                            || access.mayMount("data", true))
                    .isFalse();
        }
    }

    @Test
    void aMistakeIsShownAtItsLine() {
        assertThatThrownBy(() -> with("namespace \"web\" {\n  capabilities = [\"read-jobs\"]\n}"))
                .hasMessageContainingAll("p:2:", "did you mean \"read-job\"");
        assertThatThrownBy(() -> with("nodes { policy = \"deny\" }")).hasMessageContaining("did you mean \"node\"");
        assertThatThrownBy(() -> with("node {}")).hasMessageContaining("needs a policy");
        assertThatThrownBy(() -> with("namespace \"a\" {")).hasMessageContaining("p:1:");
        assertThatThrownBy(() -> with("#".repeat(PolicyReader.MAX_LENGTH + 1))).hasMessageContaining("longer than");
    }

    @Test
    void globsAgreeWithRegularExpressions() {
        var random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String glob = text(random, "ab*");
            String name = text(random, "ab");
            assertThat(new Glob(glob).matches(name))
                    .as("%s on %s", glob, name)
                    .isEqualTo(name.matches(glob.replace("*", ".*")));
        }
    }

    private static String text(Random random, String letters) {
        return random.ints(random.nextInt(7), 0, letters.length())
                .mapToObj(at -> letters.substring(at, at + 1))
                .collect(Collectors.joining());
    }
}
