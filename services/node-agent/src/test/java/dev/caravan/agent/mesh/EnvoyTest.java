package dev.caravan.agent.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.TypeRegistry;
import com.google.protobuf.util.JsonFormat;
import dev.caravan.agent.mesh.envoy.EnvoyAddress;
import dev.caravan.agent.mesh.envoy.EnvoyBootstrap;
import dev.caravan.model.json.Json;
import io.envoyproxy.envoy.config.core.v3.ApiConfigSource;
import io.envoyproxy.envoy.config.metrics.v3.DogStatsdSink;
import io.envoyproxy.envoy.extensions.filters.http.router.v3.Router;
import io.envoyproxy.envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager;
import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext;
import io.envoyproxy.envoy.extensions.upstreams.http.v3.HttpProtocolOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All of Envoy's side that can be shown without Envoy: its bootstrap, its version, its token and its stream. */
@Timeout(60)
class EnvoyTest {
    private static final Map<String, Object> CONFIG = Map.of(
            "envoy_prometheus_bind_addr", "0.0.0.0:9102",
            "envoy_dogstatsd_url", "udp://127.0.0.1:8125",
            "envoy_stats_tags", List.of("shelf=top"));

    private static TestConsul consul;

    @TempDir
    Path folder;

    @BeforeAll
    static void startConsul(@TempDir Path logs) throws IOException {
        consul = new TestConsul(logs, TestConsul.ACLS);
    }

    @AfterAll
    static void stopConsul() {
        consul.close();
    }

    @Test
    void theBootstrapFitsEnvoysSchema() throws Exception {
        var config = new HashMap<>(CONFIG);
        config.put("envoy_statsd_url", "udp://${HOST_IP}:8126");
        config.put("envoy_ready_bind_addr", "[::]:9103");
        config.put("envoy_stats_flush_interval", "10s");
        config.put("envoy_extra_static_clusters_json", "{\"name\": \"one\"}, {\"name\": \"two\"}");

        var parsed = parse(bootstrap(true, "a certificate", config));

        assertThat(parsed.getDynamicResources().getAdsConfig().getApiType())
                .isEqualTo(ApiConfigSource.ApiType.DELTA_GRPC);
        assertThat(parsed.getStaticResources().getClustersList())
                .extracting(cluster -> cluster.getName())
                .containsExactly("local_agent", "self_admin", "one", "two");
        assertThat(parsed.getStaticResources().getClusters(0).hasTransportSocket())
                .isTrue();
        assertThat(parsed.getStaticResources().getListenersCount()).isEqualTo(2);
        assertThat(parsed.getStatsSinksCount()).isEqualTo(2);
        assertThatThrownBy(() -> parse(bootstrap(true, "", Map.of("envoy_tracing_json", "{\"no_such_field\": 1}"))))
                .as("the schema refuses what it does not know")
                .isInstanceOf(InvalidProtocolBufferException.class);
    }

    @Test
    void theBootstrapSaysWhatConsulsOwnDoes() throws Exception {
        consul.registerSidecar("shop", CONFIG);
        Process command = new ProcessBuilder(
                        "consul",
                        "connect",
                        "envoy",
                        "-bootstrap",
                        "-proxy-id=shop-proxy",
                        "-admin-bind=127.0.0.2:19001",
                        "-grpc-addr=unix:///alloc/tmp/consul_grpc.sock",
                        "-http-addr=" + consul.url,
                        "-token=" + TestConsul.MASTER_TOKEN)
                .start();
        JsonNode theirs = Json.MAPPER.readTree(command.getInputStream());
        JsonNode ours = bootstrap(false, "", CONFIG);

        for (String same : List.of(
                "/admin",
                "/node/id",
                "/node/cluster",
                "/dynamic_resources/lds_config",
                "/dynamic_resources/cds_config",
                "/dynamic_resources/ads_config/api_type",
                "/static_resources/clusters/0/name",
                "/static_resources/clusters/0/http2_protocol_options",
                "/static_resources/listeners/0/address",
                "/stats_sinks/0/name")) {
            assertThat(ours.at(same).isMissingNode()).as(same).isFalse();
            assertThat(ours.at(same)).as(same).isEqualTo(theirs.at(same));
        }
        assertThat(ours.at("/dynamic_resources/ads_config/grpc_services/0"))
                .isEqualTo(theirs.at("/dynamic_resources/ads_config/grpc_services"));
        assertThat(ours.findValues("pipe")).isEqualTo(theirs.findValues("pipe"));
        assertThat(ours.findValues("route_config")).isEqualTo(theirs.findValues("route_config"));
        assertThat(theirs.at("/stats_config/stats_tags"))
                .containsExactlyInAnyOrderElementsOf(ours.at("/stats_config/stats_tags")
                        .valueStream()
                        .filter(tag -> !tag.path("tag_name").asText().startsWith("consul.source"))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cluster.f8f8~v2.shop.default.dc2.internal.td.consul.rq | destination.custom_hash=f8f8 destination.service_subset=v2 destination.service=shop destination.namespace=default destination.datacenter=dc2 destination.routing_type=internal destination.trust_domain=td destination.target=f8f8~v2.shop.default.dc2 destination.full_target=f8f8~v2.shop.default.dc2.internal.td service=shop
            cluster.v2.shop.ns.east.dc2.internal-v1.td.consul.rq   | destination.service=shop destination.partition=east destination.datacenter=dc2
            cluster.shop.default.paris.external.td.consul.rq       | destination.service=shop destination.peer=paris
            tcp.upstream.shop.ns.east.dc2.cx                       | upstream.service=shop upstream.namespace=ns upstream.partition=east upstream.datacenter=dc2
            http.upstream_peered.shop.ns.paris.rq                  | upstream.service=shop upstream.namespace=ns upstream.peer=paris
            server.live                                            | source.service=shop source.namespace=default source.partition=default source.datacenter=dc1
            """)
    void metricsGetConsulsLabels(String metric, String labels) throws Exception {
        var found = new ArrayList<String>();
        for (JsonNode tag : bootstrap(true, "", Map.of()).at("/stats_config/stats_tags")) {
            Matcher match = Pattern.compile(tag.path("regex").asText()).matcher(metric);
            if (match.find()) {
                String value = tag.has("regex")
                        ? match.group(2)
                        : tag.path("fixed_value").asText();
                found.add(tag.path("tag_name").asText().replace("consul.", "") + "=" + value);
            }
        }

        assertThat(found).contains(labels.split(" ")).doesNotContain("destination.datacenter=paris");
    }

    @Test
    void aBadSettingIsNamed() {
        assertThatThrownBy(() -> bootstrap(true, "", Map.of("envoy_tracing_json", "{secret")))
                .hasMessage("config.envoy_tracing_json is not valid JSON");
        assertThatThrownBy(() -> bootstrap(true, "", Map.of("envoy_stats_bind_addr", "everywhere")))
                .hasMessage("config.envoy_stats_bind_addr must be IP:PORT");
    }

    @Test
    void theVersionIsTheNewestThatConsulSupports() throws Exception {
        ConsulFacts old = ConsulFacts.of(consul.client.get("/v1/agent/self"), false);
        ConsulFacts current = ConsulFacts.of(Json.read("""
                {"Config": {"Version": "1.21.4"}, "xDS": {"SupportedProxies": {"envoy": ["1.9.9", "1.33.2", "1.32.5"]}}}""", JsonNode.class), false);

        assertThat(old)
                .isEqualTo(new ConsulFacts(old.version(), true, true, consul.grpc.getPort(), -1, 200, List.of()));
        assertThat(List.of(old.envoyVersion(), current.envoyVersion())).containsExactly("1.13.1", "1.33.2");
        assertThat(List.of(old.speaksXdsV3(), current.speaksXdsV3())).containsExactly(false, true);
    }

    @Test
    void aServicesTokenOpensItsOwnStreamAndNoOther() throws Exception {
        consul.registerSidecar("orders", Map.of());
        consul.registerSidecar("payroll", Map.of());
        String token = UUID.randomUUID().toString();
        consul.client.put(
                "/v1/acl/token",
                Map.of("SecretID", token, "ServiceIdentities", List.of(Map.of("ServiceName", "orders"))));

        try (var relay = new TestRelay(folder, consul.grpc, Integer.MAX_VALUE);
                var own = new XdsStream(relay.open().address(), "orders-proxy", token);
                var other = new XdsStream(relay.open().address(), "payroll-proxy", token)) {
            assertThat(own.listenerPorts()).containsExactlyInAnyOrder(21_000, 9191);
            assertThatThrownBy(other::listenerPorts).hasMessage("Consul ended the stream");
        }
    }

    private static JsonNode bootstrap(boolean v3, String ca, Map<String, Object> config)
            throws EnvoyBootstrap.BadSetting {
        var bootstrap = new EnvoyBootstrap(
                v3,
                "shop-proxy",
                "shop",
                "dc1",
                new EnvoyAddress.Pipe("/alloc/tmp/consul_grpc.sock"),
                new EnvoyAddress.Inet("127.0.0.2", 19_001),
                TestConsul.MASTER_TOKEN,
                ca,
                Map.of(),
                Json.MAPPER.valueToTree(config));
        return Json.read(Json.bytes(bootstrap.document(Map.of("HOST_IP", "192.0.2.1"))), JsonNode.class);
    }

    private static io.envoyproxy.envoy.config.bootstrap.v3.Bootstrap parse(JsonNode json) throws IOException {
        var builder = io.envoyproxy.envoy.config.bootstrap.v3.Bootstrap.newBuilder();
        JsonFormat.parser()
                .usingTypeRegistry(TypeRegistry.newBuilder()
                        .add(List.of(
                                HttpProtocolOptions.getDescriptor(),
                                HttpConnectionManager.getDescriptor(),
                                Router.getDescriptor(),
                                UpstreamTlsContext.getDescriptor(),
                                DogStatsdSink.getDescriptor()))
                        .build())
                .merge(json.toString(), builder);
        return builder.build();
    }
}
