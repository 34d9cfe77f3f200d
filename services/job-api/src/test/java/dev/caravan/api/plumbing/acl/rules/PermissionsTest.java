package dev.caravan.api.plumbing.acl.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.Declared;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.PolicyReader;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.operations.Operation;
import dev.caravan.api.plumbing.operations.OperationTable;
import dev.caravan.jobspec.JobContext;
import dev.caravan.ledger.state.State;
import dev.caravan.model.job.Job;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PermissionsTest {
    private static final OperationTable TABLE = Declared.OPERATIONS;

    /** Each of these is public, or shows a caller only what is theirs. */
    private static final List<String> FOR_ALL = List.of(
            "/",
            "/ui",
            "/favicon.ico",
            "/.well-known/.*",
            "/q/health.*",
            "/ui/.*",
            "/v1/ui/changes",
            "/v1/(status/.*|regions|agent/health|openapi.json)",
            "/v1/(namespaces|node/pools|vars|search.*)",
            "/v1/acl/(bootstrap|token/onetime/exchange|token/self|policy/self|policies|roles)",
            "/internal/v1/nodes");

    @Test
    void everythingInOneNamespaceOpensNothingInAnother() {
        Access access = access("""
                namespace "web" {
                  policy = "write"
                  capabilities = ["alloc-node-exec"]
                  variables {
                    path "web/*" { capabilities = ["read", "write", "list", "destroy"] }
                  }
                }
                """);
        assertThat(allowed(access, "db")).allMatch(route -> FOR_ALL.stream().anyMatch(route.path()::matches));
        assertThat(allowed(access, "web").map(Declared::example))
                .contains("DELETE /v1/job/x", "GET /v1/client/allocation/x/exec");
    }

    @Test
    void readingEverythingChangesNothing() {
        Access access = access("""
                namespace "*" { policy = "read" }
                node_pool "*" { policy = "read" }
                node { policy = "read" }
                agent { policy = "read" }
                operator { policy = "read" }
                """);
        assertThat(allowed(access, "web")
                        .filter(route -> route.method().matches("PUT|DELETE"))
                        .map(Operation::path))
                .containsOnly(
                        "/v1/jobs/parse",
                        "/v1/validate/job",
                        "/v1/search",
                        "/v1/acl/bootstrap",
                        "/v1/acl/token/onetime/exchange",
                        "/internal/v1/nodes");
    }

    @Test
    void aJobIsCheckedForItsOwnNamespaceAndItsVolumes() {
        AccessRule register = TABLE.match("POST", "/v1/jobs").rule();
        Access access = access("namespace \"web\" { policy = \"write\" }\nhost_volume \"certs\" { policy = \"read\" }");
        assertThatCode(() -> JobAccess.require(register, access, job("web", true)))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> JobAccess.require(register, access, job("db", true)))
                .hasMessageContainingAll("submit-job", "\"db\"");
        assertThatThrownBy(() -> JobAccess.require(register, access, job("web", false)))
                .hasMessageContaining("mount-readwrite");
    }

    @Test
    void eachAllocationsOwnVolumeIsChecked() {
        AccessRule register = TABLE.match("POST", "/v1/jobs").rule();
        Access access = access("""
                namespace "web" { policy = "write" }
                host_volume "certs*" { policy = "read" }
                host_volume "certs[1]" { policy = "deny" }
                """);
        assertThatCode(() -> JobAccess.require(register, access, job("web", true, 1, true)))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> JobAccess.require(register, access, job("web", true, 2, true)))
                .hasMessageContaining("certs[1]");
    }

    private static Stream<Operation> allowed(Access access, String namespace) {
        var caller = new Caller(Caller.Type.TOKEN, "accessor", "", access, List.of(), null);
        var ask = new AccessRequest(caller, State.empty("c", "t", 0), "x", _ -> "", namespace);
        return TABLE.all().stream().filter(it -> it.rule().allows().test(ask));
    }

    private static Access access(String rules) {
        return Access.of(List.of(PolicyReader.read("p", rules)), null);
    }

    private static Job job(String namespace, boolean readOnly) {
        return job(namespace, readOnly, 1, false);
    }

    private static Job job(String namespace, boolean readOnly, int count, boolean perAlloc) {
        String request = """
                {"Job": {"ID": "j", "Namespace": "%s", "TaskGroups": [{"Name": "g", "Count": %d,
                  "Volumes": {"v": {"Name": "v", "Type": "host", "Source": "certs", "ReadOnly": %s, "PerAlloc": %s}},
                  "Tasks": [{"Name": "t", "Driver": "exec", "Config": {"command": "true"}}]}]}}
                """.formatted(namespace, count, readOnly, perAlloc);
        return Submission.read(Body.parse(request.getBytes(StandardCharsets.UTF_8)), new JobContext("global", null))
                .job();
    }
}
