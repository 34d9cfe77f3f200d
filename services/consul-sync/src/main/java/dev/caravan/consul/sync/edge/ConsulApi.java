package dev.caravan.consul.sync.edge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.consul.diff.ConfigEntry;
import dev.caravan.consul.diff.ConsulWrite;
import dev.caravan.consul.diff.HeldService;
import dev.caravan.consul.wire.ConsulListings;
import dev.caravan.consul.wire.RegistrationBody;
import dev.caravan.model.json.Json;
import dev.caravan.model.text.Texts;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.consul.Check;
import io.vertx.ext.consul.HealthState;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.core.buffer.Buffer;
import io.vertx.mutiny.ext.consul.ConsulClient;
import io.vertx.mutiny.ext.web.client.HttpRequest;
import io.vertx.mutiny.ext.web.client.HttpResponse;
import io.vertx.mutiny.ext.web.client.WebClient;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * This class makes the calls to one Consul agent, through the Vert.x Consul client where that can. The client knows no
 * weights, tagged addresses, proxies, check timeouts or configuration entries, and drops a watch's filter, so the calls
 * that need those go through a web client.
 */
final class ConsulApi {
    /** Consul answered, and said no. Any other failure leaves the outcome unknown. */
    static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final boolean notFound;
        private final boolean forbidden;

        Refused(String status, String body) {
            super(status + ": " + body.strip(), null, false, false);
            this.notFound = status.equals("Not Found");
            this.forbidden = status.equals("Forbidden");
        }
    }

    record Identity(String name, String datacenter) {}

    /** A blocking query answers with its content and the index to wait on next. */
    record Watched<T>(long index, T content) {}

    private static final String NODE_SERVICES = "/v1/catalog/node-services/";
    private static final String GATEWAY_RIGHTS =
            "for a gateway, consul-sync's token needs mesh = \"write\", or operator = \"write\" on an older Consul";
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration WAIT = Duration.ofSeconds(30);

    /** Each of the two clients has room for the four writes, a listing, and a sweep of the catalog. */
    private static final int CONNECTIONS_FOR_CALLS = 6;

    /** The two watches have a pool of their own, so that waits which have been given up never hold up a write. */
    private static final int CONNECTIONS_FOR_WAITS = 4;

    private static final int MAX_REASON = 400;
    /** The Consul client has no exception type for a refusal, only this message. */
    private static final Pattern CLIENT_REFUSAL =
            Pattern.compile("Status message: '(.*?)'\\. Body: '(.*)'", Pattern.DOTALL);

    private final Vertx vertx;
    private final URI url;
    private final ConsulAccess access;
    private final ConsulClient consul;
    private final WebClient web;
    private final WebClient waits;

    ConsulApi(Vertx vertx, URI url, ConsulAccess access) {
        this.vertx = vertx;
        this.url = url;
        this.access = access;
        this.consul = ConsulClient.create(
                vertx, access.options(url, CONNECTIONS_FOR_CALLS).setTimeout(TIMEOUT.toMillis()));
        this.web = WebClient.create(vertx, access.options(url, CONNECTIONS_FOR_CALLS));
        this.waits = WebClient.create(vertx, access.options(url, CONNECTIONS_FOR_WAITS));
    }

    Uni<Identity> identity() {
        return recognisingRefusals(consul.agentInfo()).map(self -> {
            var config = self.getJsonObject("Config");
            return new Identity(config.getString("NodeName"), config.getString("Datacenter"));
        });
    }

    Uni<Void> perform(ConsulWrite write) {
        return switch (write) {
            case ConsulWrite.Register register ->
                checked(request(
                                        HttpMethod.PUT,
                                        "/v1/agent/service/register"
                                                + (register.replaceChecks() ? "?replace-existing-checks=true" : ""))
                                .sendBuffer(Buffer.buffer(RegistrationBody.of(register))))
                        .replaceWithVoid();
            case ConsulWrite.Deregister(var service) -> removal(consul.deregisterService(service.value()));
            case ConsulWrite.DropCheck(var _, var check) -> removal(consul.deregisterCheck(check.value()));
        };
    }

    Uni<Optional<JsonNode>> configEntry(ConfigEntry entry) {
        return get("/v1/config/" + entry.kind() + "/" + escaped(entry.name()))
                .map(body -> Optional.of(Json.read(body, JsonNode.class)))
                .onFailure(failure -> failure instanceof Refused refused && refused.notFound)
                .recoverWithItem(Optional.empty());
    }

    /** Consul writes nothing if the entry has changed since it was read. The next look shows how it stands. */
    Uni<Void> put(ConfigEntry entry, ConfigEntry.Step.Put put) {
        return checked(request(HttpMethod.PUT, "/v1/config?cas=" + put.readAt())
                        .sendBuffer(Buffer.buffer(Json.bytes(entry.document()))))
                .onFailure(failure -> failure instanceof Refused refused && refused.forbidden)
                .transform(_ -> new Refused("Forbidden", GATEWAY_RIGHTS))
                .replaceWithVoid();
    }

    /** The lists are parsed on a worker, because writes must not wait behind megabytes of JSON. */
    Uni<List<HeldService>> list() {
        return get("/v1/agent/services")
                .chain(services -> get("/v1/agent/checks")
                        .chain(checks -> vertx.executeBlocking(() -> ConsulListings.ofAgent(services, checks), false)));
    }

    /** Answers once a service of the node has changed in the catalog, or after 30 s. */
    Uni<Watched<List<HeldService>>> awaitServices(String node, long index) {
        return await(waits.get(NODE_SERVICES + escaped(node)), index)
                .chain(reply -> vertx.executeBlocking(
                        () -> new Watched<>(
                                reply.index(),
                                ConsulListings.ofCatalogNode(reply.content().getBytes())),
                        false));
    }

    /**
     * Answers once a check of the node has changed, or after 30 s. Only the index is of use, so a filter keeps the
     * answer empty.
     */
    Uni<Watched<Buffer>> awaitChecks(String node, long index) {
        return await(waits.get("/v1/health/node/" + escaped(node)).addQueryParam("filter", "CheckID == \"-\""), index);
    }

    /** Returns the catalog's nodes whose Consul agents have stopped answering their peers. */
    @SuppressWarnings("deprecation") // The client fills in only the deprecated one of its two node fields.
    Uni<List<String>> goneAgents() {
        return recognisingRefusals(consul.healthState(HealthState.CRITICAL))
                .map(checks -> checks.getList().stream()
                        .filter(check -> "serfHealth".equals(check.getId()))
                        .map(Check::getNodeName)
                        .toList());
    }

    /** Removes some of a node's services, one at a time. A failure is passed on only after the rest were tried. */
    Uni<Void> removeFromCatalog(String node, Predicate<HeldService> which) {
        return get(NODE_SERVICES + escaped(node))
                .chain(body -> vertx.executeBlocking(() -> ConsulListings.ofCatalogNode(body), false))
                .onItem()
                .transformToMulti(held -> Multi.createFrom().iterable(held))
                .onItem()
                .transformToUni(entry -> which.test(entry)
                        ? recognisingRefusals(
                                consul.deregisterCatalogService(node, entry.id().value()))
                        : Uni.createFrom().voidItem())
                .collectFailures()
                .concatenate()
                .collect()
                .last();
    }

    /** Describes a failure in words for a user. */
    String explain(Throwable failure) {
        String detail = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        return "Consul at " + url + (failure instanceof Refused ? " answered " : " cannot be reached: ")
                + Texts.cut(detail, MAX_REASON);
    }

    void close() {
        consul.close();
        web.close();
        waits.close();
    }

    private Uni<Watched<Buffer>> await(HttpRequest<Buffer> request, long index) {
        return checked(withToken(request)
                        .addQueryParam("index", String.valueOf(index))
                        .addQueryParam("wait", WAIT.toSeconds() + "s")
                        .timeout(WAIT.plus(TIMEOUT).toMillis())
                        .send())
                .map(reply -> new Watched<>(Long.parseLong(reply.getHeader("X-Consul-Index")), reply.body()));
    }

    private Uni<byte[]> get(String path) {
        return checked(request(HttpMethod.GET, path).send())
                .map(reply -> reply.body().getBytes());
    }

    private HttpRequest<Buffer> request(HttpMethod method, String path) {
        return withToken(web.request(method, path).timeout(TIMEOUT.toMillis()));
    }

    private HttpRequest<Buffer> withToken(HttpRequest<Buffer> request) {
        return access.token().isEmpty() ? request : request.putHeader("X-Consul-Token", access.token());
    }

    private Uni<HttpResponse<Buffer>> checked(Uni<HttpResponse<Buffer>> call) {
        return call.invoke(reply -> {
            if (reply.statusCode() != 200) {
                throw new Refused(
                        reply.statusMessage(),
                        access.withoutSecret(Objects.requireNonNullElse(reply.bodyAsString(), "")));
            }
        });
    }

    /** Consul 1.7 answers 200 for an id that it does not know, and later versions 404. */
    private Uni<Void> removal(Uni<Void> call) {
        return recognisingRefusals(call)
                .onFailure(failure -> failure instanceof Refused refused && refused.notFound)
                .recoverWithNull();
    }

    private <T> Uni<T> recognisingRefusals(Uni<T> call) {
        return call.onFailure().transform(failure -> {
            Matcher refusal = CLIENT_REFUSAL.matcher(String.valueOf(failure.getMessage()));
            return refusal.matches() ? new Refused(refusal.group(1), access.withoutSecret(refusal.group(2))) : failure;
        });
    }

    private static String escaped(String segment) {
        return URLEncoder.encode(segment, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
