package dev.caravan.jobspec;

import static dev.caravan.jobspec.Jobs.group;
import static dev.caravan.jobspec.Jobs.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.LifecycleHook;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.mesh.MeshNeeds;
import dev.caravan.model.mesh.MeshTask;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a {@code connect} block adds to a job, what it needs of a node, and what is refused. */
class ConnectTest {
    private static final String BRIDGE = "network { mode = \"bridge\" };";
    private static final String UPSTREAM = "upstreams { destination_name = \"%s\", local_bind_port = %d };";
    private static final Map<String, String> ENVOY_NODE =
            Map.of(MeshNeeds.CONNECT, "true", MeshNeeds.GRPC, "8502", MeshNeeds.PROXY, "envoy", "driver.docker", "1");

    @Test
    void aSidecarGetsNomadsTaskAndPort() {
        TaskGroup group = group(sidecar("", ""));
        Task proxy = group.tasks().getLast();

        assertThat(proxy.name()).isEqualTo("connect-proxy-mill-api");
        assertThat(proxy.kind()).isEqualTo("connect-proxy:mill-api");
        assertThat(proxy.lifecycle()).isEqualTo(new Lifecycle(LifecycleHook.PRESTART, true));
        assertThat(List.of(proxy.resources().cpu(), proxy.resources().memoryMb()))
                .containsExactly(250, 128);
        assertThat(proxy.restartPolicy()).isEqualTo(group.restartPolicy());
        assertThat(MeshTask.isStock(proxy)).isTrue();
        assertThat(group.networks().getFirst().ports())
                .containsExactly(new Port("connect-proxy-mill-api", 0, -1, "default", false));
    }

    @Test
    void overridesAreMergedUnlessTheDriverChanges() {
        Task sized = proxyWith("resources { memory = 64 }; env { A = \"b\" }");
        Task pinned = proxyWith("config { image = \"envoy:own\" }");
        Task own = proxyWith("driver = \"exec\"; config { command = \"/bin/proxy\" }");

        assertThat(MeshTask.isStock(sized)).isTrue();
        assertThat(sized.resources().memoryMb()).isEqualTo(64);
        assertThat(sized.env()).containsEntry("A", "b");
        assertThat(MeshTask.isStock(pinned)).isFalse();
        assertThat(pinned.config()).containsEntry("image", "envoy:own").containsEntry("args", MeshTask.ENVOY_ARGS);
        assertThat(own.config()).isEqualTo(Map.of("command", "/bin/proxy"));
    }

    @Test
    void aNewUpstreamReplacesAllocationsAndANewTagDoesNot() {
        String plain = hash(sidecar("", ""));

        assertThat(hash(sidecar("tags = [\"new\"]", ""))).isEqualTo(plain);
        assertThat(hash(sidecar("proxy {;" + UPSTREAM.formatted("db", 5432) + "}", "")))
                .isNotEqualTo(plain);
    }

    @Test
    void mistakesAreNamed() {
        String clash = "proxy {;" + UPSTREAM.formatted("db", 5432) + UPSTREAM.formatted("cache", 5432) + "}";
        String exposed = "proxy {; expose {; path { path = \"/m\", local_path_port = 1, listener_port = \"no\" }; }; }";

        assertThat(problems(() -> sidecar(clash, "")))
                .singleElement()
                .asString()
                .contains("local_bind_port: port 5432 is already taken by the upstream \"db\"");
        assertThat(problems(() -> sidecar(exposed, "")))
                .singleElement()
                .asString()
                .contains("listener_port");
        assertThat(problems(() -> sidecar("", "native = true"))).anyMatch(it -> it.contains("exactly one of"));
        assertThat(problems(() -> Jobs.job("", "service {; connect {; sidecar_service {}; }; }", "")))
                .singleElement()
                .asString()
                .contains("needs a bridge network");
        assertThat(problems(() -> Jobs.job("", "service {; connect {; gateway {; ingress {}; }; }; }", "")))
                .singleElement()
                .asString()
                .contains("needs a listener");
        String gateway = "service {; connect {; gateway {; ingress {; listener {; port = 80; protocol = \"http\";"
                + " service {; name = \"shop\"; tls {; enabled = true; }; }; service {; name = \"blog\"; %s }; }; }; }; }; }";
        assertThat(problems(() -> Jobs.job("", gateway.formatted(""), "")))
                .singleElement()
                .asString()
                .contains("enabled", "holds for a whole listener");
        assertThat(problems(() -> Jobs.job(
                        "", gateway.formatted("tls {; enabled = true; tls_min_version = \"TLSv1_3\"; };"), "")))
                .singleElement()
                .asString()
                .contains("must agree");
    }

    @Test
    void aNodeThatCannotRunTheGroupSaysWhy() {
        MeshNeeds plain = MeshNeeds.of(group(sidecar("", ""))).orElseThrow();
        MeshNeeds http = MeshNeeds.of(group(sidecar("proxy {; config { protocol = \"http\" }; }", "")))
                .orElseThrow();

        assertThat(http.unmetBy(ENVOY_NODE)).isEmpty();
        assertThat(plain.unmetBy(nodeWith(MeshNeeds.PROXY, MeshNeeds.BUILT_IN))).isEmpty();
        assertThat(http.unmetBy(nodeWith(MeshNeeds.PROXY, MeshNeeds.BUILT_IN)).orElseThrow())
                .contains("lacks protocols other than tcp");
        assertThat(plain.unmetBy(nodeWith(MeshNeeds.CONNECT, "false")).orElseThrow())
                .contains("Connect off");
        assertThat(plain.unmetBy(nodeWith(MeshNeeds.GRPC, "-1")).orElseThrow()).contains("gRPC off");
        assertThat(MeshNeeds.of(group(Jobs.job("", "", "")))).isEmpty();
    }

    private static Job sidecar(String inSidecar, String inConnect) {
        String service =
                "service {; name = \"${NOMAD_JOB_NAME}-api\"; port = 8080; connect {; sidecar_service {;%s;};%s;};}";
        return Jobs.job("", BRIDGE + service.formatted(inSidecar, inConnect), "");
    }

    private static Task proxyWith(String overrides) {
        return group(sidecar("", "sidecar_task {;" + overrides + ";}")).tasks().getLast();
    }

    private static String hash(Job job) {
        return ReplacementHash.hash(job, group(job));
    }

    private static Map<String, String> nodeWith(String attribute, String value) {
        var attributes = new HashMap<>(ENVOY_NODE);
        attributes.put(attribute, value);
        return attributes;
    }
}
