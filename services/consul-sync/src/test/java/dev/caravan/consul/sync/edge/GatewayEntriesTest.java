package dev.caravan.consul.sync.edge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.caravan.consul.Fixtures;
import dev.caravan.consul.diff.ConfigEntry;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.connect.GatewayTls;
import dev.caravan.model.job.connect.Ingress;
import dev.caravan.model.job.connect.IngressListener;
import dev.caravan.model.job.connect.IngressService;
import dev.caravan.model.job.connect.Sds;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.ConsulAgent;
import dev.caravan.model.node.Node;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Consul 1.7 has no entries for gateways, so a stand-in that follows the documented API keeps them here. */
class GatewayEntriesTest extends OnRealConsul {
    private static final String GATE = """
            service {
              name = "gate"
              connect {
                gateway {
                  ingress {
                    listener {
                      port = %d
                      service { name = "shop" }
                    }
                  }
                }
              }
            }""";

    private final List<JsonNode> written = new CopyOnWriteArrayList<>();

    @Test
    void anEntryIsWrittenOnceAndFollowsTheNewestVersion() throws IOException {
        var url = URI.create("http://127.0.0.1:" + web("127.0.0.1", this::answer));
        Node node = cluster.put(Fixtures.node("elm", "127.0.0.1", new ConsulAgent(url, "")));
        run(8080, 1, node);
        sync(OPEN);
        eventually(() -> assertThat(written).hasSize(1));
        assertThat(written.getFirst().path("Listeners").toString())
                .isEqualTo("[{\"Port\":8080,\"Protocol\":\"tcp\",\"Services\":[{\"Name\":\"shop\"}]}]");

        run(8081, 2, node);
        eventually(() -> assertThat(written).hasSize(2));
        assertThat(written.getLast().at("/Listeners/0/Port").asInt()).isEqualTo(8081);
    }

    @Test
    void aServicesTlsGoesToItsListenerButForItsOwnCertificate() {
        var secure = new GatewayTls(true, "TLSv1_3", "", List.of(), null);
        var own = new GatewayTls(true, "", "", List.of(), new Sds("vault", "shop"));
        var block = new Ingress(null, List.of(listener("tcp", secure), listener("http", own), listener("tcp", own)));
        var entry =
                new ConfigEntry("ingress-gateway", "gate", block, new ConfigEntry.Author("ours", "t", "gate", 1, 0));

        String sds = "'SDS':{'ClusterName':'vault','CertResource':'shop'}";
        assertThat(entry.document()
                        .path("Listeners")
                        .valueStream()
                        .map(it -> it.toString().replace('"', '\'')))
                .containsExactly(
                        "{'Port':80,'Protocol':'tcp','Services':[{'Name':'shop'}],'TLS':{'Enabled':true,'TLSMinVersion':'TLSv1_3'}}",
                        "{'Port':80,'Protocol':'http','Services':[{'Name':'shop','TLS':{" + sds + "}}]}",
                        "{'Port':80,'Protocol':'tcp','Services':[{'Name':'shop'}],'TLS':{'Enabled':true," + sds + "}}");
        assertThat(stepFrom(entry, entry)).isEqualTo(new ConfigEntry.Step.Leave(Optional.empty()));
    }

    @Test
    void onlyAnOlderEntryOfOursIsReplaced() {
        ConfigEntry wanted = entry(8080, "ours", "gate", 10, 2);
        ObjectNode byHand = entry(8080, "", "", 0, 0).document();
        byHand.remove("Meta");
        var leave = new ConfigEntry.Step.Leave(Optional.empty());

        assertThat(wanted.stepFrom(Optional.empty())).isEqualTo(new ConfigEntry.Step.Put(0));
        assertThat(stepFrom(wanted, wanted)).isEqualTo(leave);
        assertThat(wanted.stepFrom(Optional.of(byHand))).isEqualTo(leave);
        assertThat(stepFrom(wanted, entry(1, "ours", "gate", 10, 1))).isEqualTo(new ConfigEntry.Step.Put(7));
        assertThat(stepFrom(wanted, entry(1, "ours", "gate", 10, 3))).isEqualTo(leave);
        assertThat(stepFrom(wanted, entry(1, "ours", "portal", 11, 0)))
                .asString()
                .contains("the newer job portal");
        assertThat(stepFrom(wanted, entry(1, "theirs", "gate", 1, 0)))
                .asString()
                .contains("not this cluster's to change");
    }

    private static IngressListener listener(String protocol, GatewayTls tls) {
        return new IngressListener(
                80, protocol, List.of(new IngressService("shop", List.of(), tls, null, null, null, null, null)));
    }

    private static ConfigEntry.Step stepFrom(ConfigEntry wanted, ConfigEntry held) {
        return wanted.stepFrom(Optional.of(held.document().put("ModifyIndex", 7)));
    }

    private static ConfigEntry entry(int port, String cluster, String job, long index, long version) {
        var block = new Ingress(null, List.of(new IngressListener(port, "tcp", List.of())));
        return new ConfigEntry(
                "ingress-gateway", "gate", block, new ConfigEntry.Author(cluster, "t", job, index, version));
    }

    private void run(int port, long version, Node node) {
        Job job = Fixtures.bridgeJob("gate", GATE.formatted(port));
        cluster.run(
                job,
                node,
                1,
                allocation -> Fixtures.withProxies(allocation, job).withJobVersion(version));
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().toString();
        String body = "{}";
        int status = path.startsWith("/v1/agent/") ? 200 : 404;
        if (path.equals("/v1/config?cas=" + written.size())) {
            ObjectNode entry = Json.read(exchange.getRequestBody().readAllBytes(), ObjectNode.class);
            written.add(entry.put("ModifyIndex", written.size() + 1));
            status = 200;
        } else if (path.equals("/v1/config/ingress-gateway/gate") && !written.isEmpty()) {
            body = written.getLast().toString();
            status = 200;
        }
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }
}
