package dev.caravan.agent.docker;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What cannot be seen on the one engine that the other tests have. */
class EngineClientTest {
    @ParameterizedTest(name = "engine {0}")
    @CsvSource(textBlock = """
            20.10,  1.12, 1.41, 1.41
            25,     1.24, 1.44, 1.44
            29,     1.44, 1.52, 1.47
            future, 1.50, 1.60, 1.50
            """)
    void theVersionSpokenIsOneThatTheEngineAccepts(String name, String oldest, String newest, String spoken)
            throws IOException {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Api-Version", newest);
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody()
                        .write(Json.bytes(Map.of(
                                "MinAPIVersion",
                                oldest,
                                "path",
                                exchange.getRequestURI().getPath())));
            }
        });
        server.start();
        try {
            var engine = new EngineClient(
                    URI.create("tcp://127.0.0.1:" + server.getAddress().getPort()));

            assertThat(engine.call("GET", "/info", null).path("path").asText()).isEqualTo("/v" + spoken + "/info");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void progressIsSummedOverLayers() throws IOException {
        var progress = new PullProgress();
        for (String line : List.of(
                "{'status': 'Pulling from team/tool', 'id': '1'}",
                "{'status': 'Already exists', 'id': 'a'}",
                "{'status': 'Pulling fs layer', 'id': 'b'}",
                "{'status': 'Waiting', 'id': 'c'}",
                "{'status': 'Downloading', 'id': 'b', 'progressDetail': {'current': 1000000, 'total': 4000000}}",
                "{'status': 'Download complete', 'id': 'b'}",
                "{'status': 'Extracting', 'id': 'b', 'progressDetail': {'current': 1, 'total': 4000000}}",
                "{'status': 'Downloading', 'id': 'c', 'progressDetail': {'current': 500000, 'total': 2000000}}")) {
            progress.note(Json.MAPPER.readTree(line.replace('\'', '"')));
        }

        assertThat(progress.describe()).isEqualTo("1 of 3 layers, 4.5 of 6.0 MB");
    }
}
