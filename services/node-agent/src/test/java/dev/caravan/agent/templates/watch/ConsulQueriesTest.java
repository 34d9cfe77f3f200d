package dev.caravan.agent.templates.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.http.HttpClients;
import dev.caravan.agent.templates.TestConsul;
import dev.caravan.model.json.Json;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.TemplateQuery;
import java.net.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hundreds of tokens and a thousand watches share a few connections to a real Consul with its default limits. */
class ConsulQueriesTest {
    private static final int TOKENS = 200;

    /** The waits, the reads, and the test's own connection. */
    private static final int MOST_CONNECTIONS = 24 + 8 + 1;

    private static final String RULES = """
            key_prefix "app/" { policy = "read" }
            service_prefix "" { policy = "read" }
            node_prefix "" { policy = "read" }""";

    private final HttpClient http = HttpClients.builder(Duration.ofSeconds(10)).build();
    private final List<QueryWatch> watches = new ArrayList<>();
    private TestConsul consul;
    private ConsulQueries queries;

    @BeforeEach
    void start(@TempDir Path data) throws Exception {
        consul = TestConsul.withAcls(data);
        queries = new ConsulQueries(new BlockingQueryClient("Consul", "X-Consul-", consul.url, http), 24);
        assertThat(consul.send("PUT", "/v1/acl/policy", Json.text(Map.of("Name", "app", "Rules", RULES))))
                .isEqualTo(200);
    }

    @AfterEach
    void stop() {
        watches.forEach(QueryWatch::stop);
        http.shutdownNow();
        consul.close();
    }

    @Test
    void everyTokenSeesEachChangeThatItMayAndNoOther() throws Exception {
        consul.put("app/db/host", "one");
        consul.register("web", 81);
        var stranger = watch("", key("app/db/host"));
        var strangersTree = watch("", new TemplateQuery.Keys("app/", TemplateQuery.Scope.LOCAL));
        List<String> tokens = new ArrayList<>();
        for (int i = 0; i < TOKENS; i++) {
            tokens.add(newToken());
        }
        var hosts = watchAll(tokens, key("app/db/host"));
        var absent = watchAll(tokens, key("app/later"));
        var trees = watchAll(tokens, new TemplateQuery.Keys("app/db/", TemplateQuery.Scope.LOCAL));
        var services = watchAll(tokens, new TemplateQuery.Instances("web", false, TemplateQuery.Scope.LOCAL));
        awaitAll(hosts, encoded("one"));
        awaitAll(absent, "Absent");
        awaitAll(services, "web81");

        consul.put("app/db/host", "two");
        awaitAll(hosts, encoded("two"));
        awaitAll(trees, encoded("two"));
        consul.put("app/later", "three");
        awaitAll(absent, encoded("three"));
        consul.delete("app/db/host");
        awaitAll(hosts, "Absent");
        String check = "{\"Name\": \"alive\", \"ServiceID\": \"web81\", \"TTL\": \"1h\"}";
        assertThat(consul.send("PUT", "/v1/agent/check/register", check)).isEqualTo(200);
        awaitAll(services, "critical");
        consul.register("web", 82);
        awaitAll(services, "web82");

        assertThat(consul.connections()).isLessThanOrEqualTo(MOST_CONNECTIONS);
        assertThat(stranger.toString()).contains("403");
        assertThat(stranger + " " + strangersTree).doesNotContain("app/db/host");
    }

    @Test
    void waitsThatAreGivenUpStillCount() throws Exception {
        for (int version = 0; version < 12; version++) {
            watches.forEach(QueryWatch::stop);
            String token = newToken();
            awaitAll(
                    IntStream.range(0, 120)
                            .mapToObj(i -> watch(token, key("app/" + i)))
                            .toList(),
                    "Absent");
            // A watch rests for a moment before it waits.
            Thread.sleep(150);

            assertThat(consul.connections()).isLessThanOrEqualTo(MOST_CONNECTIONS);
        }
        assertThat(consul.connections()).isGreaterThan(24);
    }

    private String newToken() throws InterruptedException {
        String token = UUID.randomUUID().toString();
        var body = Map.of("SecretID", token, "Policies", List.of(Map.of("Name", "app")));
        assertThat(consul.send("PUT", "/v1/acl/token", Json.text(body))).isEqualTo(200);
        return token;
    }

    private List<List<String>> watchAll(List<String> tokens, TemplateQuery.Consul query) {
        return tokens.stream().map(token -> watch(token, query)).toList();
    }

    /** Returns all that the watch has been told. Each token stands for a task of its own. */
    private List<String> watch(String token, TemplateQuery.Consul query) {
        var told = new CopyOnWriteArrayList<String>();
        var watch = new QueryWatch(queries.source(query, token));
        watches.add(watch);
        watch.add(
                new QueryOwner("job", token),
                update -> told.add(
                        update instanceof WatchUpdate.Fresh(QueryAnswer.Found(String body))
                                ? body
                                : update.toString()));
        return told;
    }

    /** This gives up before a watch would read anyway, so that it is the poller that is tested. */
    private static void awaitAll(List<List<String>> told, String part) throws InterruptedException {
        Instant end = Instant.now().plusSeconds(40);
        Predicate<List<String>> current = it -> !it.isEmpty() && it.getLast().contains(part);
        while (!told.stream().allMatch(current) && Instant.now().isBefore(end)) {
            Thread.sleep(20);
        }
        assertThat(told).as(part).allMatch(current);
    }

    private static TemplateQuery.Key key(String path) {
        return new TemplateQuery.Key(path, TemplateQuery.Scope.LOCAL);
    }

    private static String encoded(String value) {
        return Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8));
    }
}
