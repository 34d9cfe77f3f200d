package dev.caravan.agent.api.edge;

import dev.caravan.agent.api.AllocStats;
import dev.caravan.agent.api.CheckView;
import dev.caravan.agent.api.HostStats;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.node.Agent;
import dev.caravan.agent.node.edge.AgentService;
import dev.caravan.events.internal.DiskTransfer;
import dev.caravan.events.internal.InternalPaths;
import dev.caravan.model.node.AgentEndpoint;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jboss.logging.Logger;

/** The agent routes are Nomad's {@code /v1/client} API. They answer only job-api, which knows the agent's token. */
@Singleton
class AgentRoutes {
    private interface Action {
        void serve(ClientRequest request) throws IOException, InterruptedException;
    }

    private static final Logger LOG = Logger.getLogger(AgentRoutes.class);
    private static final String AGENT = "agent";
    private static final int LARGEST_BODY = 64 * 1024;

    private final AgentService service;
    private final TaskMetrics metrics;

    AgentRoutes(AgentService service, TaskMetrics metrics) {
        this.metrics = metrics;
        this.service = service;
    }

    void install(@Observes Router router) {
        router.route("/q/metrics*")
                .order(Integer.MIN_VALUE)
                .handler(context -> refuse(context, 404, "ask job-api for /v1/client/metrics?node_id=ID"));
        router.route("/v1/*").handler(this::admit);
        router.route(InternalPaths.ROOT + "/*").handler(this::admit);
        on(router.get(InternalPaths.ROOT + DiskTransfer.PATH + ":id"), FileRoutes::ephemeralDisk);
        on(change(router, "/v1/client/gc").method(HttpMethod.GET), request -> {
            request.agent().allocations().collect(0);
            request.answer(Map.of());
        });
        on(change(router, "/v1/client/allocation/:id/gc").method(HttpMethod.GET), request -> {
            request.agent().allocations().collect(request.allocation().id());
            request.answer(Map.of());
        });
        on(router.get("/v1/client/fs/logs/:id"), FileRoutes::logs);
        on(router.get("/v1/client/fs/ls/:id"), FileRoutes::list);
        on(router.get("/v1/client/fs/stat/:id"), FileRoutes::stat);
        on(router.get("/v1/client/fs/cat/:id"), FileRoutes::read);
        on(router.get("/v1/client/fs/readat/:id"), FileRoutes::read);
        on(router.get("/v1/client/fs/stream/:id"), FileRoutes::follow);
        on(
                router.get("/v1/client/stats"),
                request -> request.answer(HostStats.sample(
                        request.agent().platform(), request.agent().dataFolder())));
        on(
                router.get("/v1/client/allocation/:id/stats"),
                request -> request.answer(AllocStats.sample(
                        request.allocation().runs(),
                        request.agent().platform().machine().coreMhz())));
        on(
                router.get("/v1/client/allocation/:id/checks"),
                request -> request.answer(CheckView.of(request.allocation())));
        on(
                router.get("/v1/client/allocation/:id/consul"),
                request -> request.answer(
                        request.agent().consul().entriesOf(request.allocation().id())));
        on(router.get("/v1/client/metrics"), metrics::serve);
        on(change(router, "/v1/client/unknown/:id/stop"), request -> {
            request.agent().stopUnknown(request.allocation().id());
            request.answer(Map.of());
        });
        on(change(router, "/v1/client/allocation/:id/restart"), AgentRoutes::restart);
        on(change(router, "/v1/client/allocation/:id/signal"), AgentRoutes::signal);
        // Until the upgrade, the request must not be read to its end.
        on(
                router.get("/v1/client/allocation/:id/exec").handler(context -> {
                    context.request().pause();
                    context.next();
                }),
                ExecSocket::serve);
        router.route("/v1/*")
                .handler(context -> refuse(context, 404, "the agent does not serve " + context.normalizedPath()));
    }

    private static void restart(ClientRequest request) throws IOException {
        String task = request.body().path("TaskName").asText("");
        if (!request.body().path("AllTasks").asBoolean()) {
            request.allocation().restart(task);
        } else if (task.isEmpty()) {
            request.allocation().restartAll();
        } else {
            throw new IllegalArgumentException("give AllTasks or TaskName, and not both");
        }
        request.answer(Map.of());
    }

    private static void signal(ClientRequest request) throws IOException {
        String name = request.body().path("Signal").asText("");
        Signal signal = Signal.named(name.isEmpty() ? "KILL" : name)
                .orElseThrow(() -> new IllegalArgumentException("\"" + name + "\" is not a signal"));
        request.allocation().signal(request.body().path("Task").asText(""), signal);
        request.answer(Map.of());
    }

    private void admit(RoutingContext context) {
        Optional<Agent> agent = service.agent();
        String shown = Objects.requireNonNullElse(context.request().getHeader(AgentEndpoint.TOKEN_HEADER), "");
        if (agent.isEmpty()) {
            refuse(context, 503, "the agent is not running");
        } else if (!MessageDigest.isEqual(
                shown.getBytes(StandardCharsets.UTF_8), agent.get().token().getBytes(StandardCharsets.UTF_8))) {
            refuse(context, 403, "an agent answers only job-api: send the request there");
        } else {
            context.put(AGENT, agent.get()).next();
        }
    }

    private static Route change(Router router, String path) {
        return router.route(path)
                .method(HttpMethod.PUT)
                .method(HttpMethod.POST)
                .handler(BodyHandler.create(false).setBodyLimit(LARGEST_BODY));
    }

    private static void on(Route route, Action action) {
        route.handler(context -> Thread.startVirtualThread(() -> {
            try {
                action.serve(new ClientRequest(context, Objects.requireNonNull(context.get(AGENT))));
            } catch (IOException | InterruptedException | RuntimeException e) {
                fail(context, e);
            }
        }));
    }

    private static void fail(RoutingContext context, Exception failure) {
        String message = String.valueOf(failure.getMessage());
        switch (failure) {
            case IllegalArgumentException _ -> refuse(context, 400, message);
            case NotDirectoryException _ -> refuse(context, 400, message + " is not a folder");
            case AccessDeniedException _ -> refuse(context, 403, message);
            case NoSuchFileException _ -> refuse(context, 404, message);
            case IOException _ -> refuse(context, 500, message);
            default -> {
                LOG.errorf(failure, "Cannot serve %s", context.normalizedPath());
                refuse(context, 500, failure.toString());
            }
        }
    }

    private static void refuse(RoutingContext context, int status, String message) {
        if (context.response().headWritten()) {
            context.request().connection().close();
        } else if (!context.response().closed()) {
            context.request().resume();
            context.response()
                    .setStatusCode(status)
                    .putHeader("Content-Type", "text/plain; charset=utf-8")
                    .end(message);
        }
    }
}
