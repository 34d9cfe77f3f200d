package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.agent.driver.RunId;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * This class makes, finds and removes this node's containers. Each is found by a name that follows from its purpose, so
 * a lost reply makes no second one.
 */
final class Containers {
    private static final String NODE = "dev.caravan.node";
    private static final String ALLOCATION = "dev.caravan.allocation";
    static final String TASK = "dev.caravan.task";
    static final String RUN = "dev.caravan.run";
    private static final Duration RETRY = Duration.ofMillis(500);
    static final int DEFAULT_TRIES = 5;

    private static final Duration CREATION_GRACE = Duration.ofMinutes(15);

    private final EngineClient engine;
    private final NodeId node;

    Containers(EngineClient engine, NodeId node) {
        this.engine = engine;
        this.node = node;
    }

    /** Nomad's name for it, which users' scripts and dashboards know. */
    static String nameOf(RunId id) {
        String plain = id.task().replaceAll("[^\\w.-]|^[_.-]", "x");
        String suffix =
                plain.equals(id.task()) ? "" : Integer.toHexString(id.task().hashCode());
        return plain + suffix + "-" + id.allocation();
    }

    /** How often a launch is tried while its outcome is unknown, or another container is in its way. */
    static long tries(TaskConfig config) throws StartFailure {
        long chosen = config.number("container_exists_attempts");
        return chosen > 0 ? chosen : DEFAULT_TRIES;
    }

    Optional<JsonNode> inspect(String name) throws IOException {
        return engine.find("/containers/" + name + "/json");
    }

    /** Asks until the engine answers: containers may well be running while it is away. */
    Optional<JsonNode> inspectWhenReachable(String name) throws InterruptedException {
        while (true) {
            try {
                return inspect(name);
            } catch (IOException away) {
                Thread.sleep(RETRY);
            }
        }
    }

    static boolean wasStarted(JsonNode container) {
        return !container.at("/State/Status").asText().equals("created");
    }

    static String label(JsonNode container, String name) {
        return container.at("/Config/Labels").path(name).asText();
    }

    /** Makes and starts a container, or finishes doing so. One of that name from another run is replaced. */
    JsonNode launch(String name, AllocId allocation, ObjectNode request, long mostTries)
            throws IOException, InterruptedException {
        request.withObjectProperty("Labels").put(NODE, node.value()).put(ALLOCATION, allocation.value());
        for (int tries = 1; ; tries++) {
            try {
                return launchOnce(name, request);
            } catch (IOException e) {
                boolean decided = e instanceof EngineClient.ErrorReply reply && reply.status != EngineClient.CONFLICT;
                if (decided || tries >= mostTries) {
                    throw e;
                }
                Thread.sleep(RETRY);
            }
        }
    }

    private JsonNode launchOnce(String name, ObjectNode request) throws IOException {
        Optional<JsonNode> found = inspect(name);
        if (found.isPresent() && !label(found.get(), NODE).equals(node.value())) {
            throw new EngineClient.ErrorReply(400, "a container that is not this node's has the name " + name);
        }
        if (found.isPresent()
                && !label(found.get(), RUN)
                        .equals(request.path("Labels").path(RUN).asText())) {
            remove(found.get().path("Id").asText());
            found = Optional.empty();
        }
        if (found.isEmpty()) {
            if (engine.version().hasMacAddressOnEndpoint()) {
                request.remove("MacAddress");
            }
            engine.call("POST", "/containers/create?name=" + name, request);
        }
        if (found.isEmpty() || !wasStarted(found.get())) {
            start(name);
        }
        return inspect(name).orElseThrow(() -> new IOException("the container was removed as it started"));
    }

    private void start(String name) throws IOException {
        try {
            engine.call("POST", "/containers/" + name + "/start", null);
        } catch (EngineClient.ErrorReply e) {
            remove(name);
            throw e;
        }
    }

    /** Returns the container's last state, or nothing if it was removed. */
    Optional<JsonNode> awaitExit(String id) throws InterruptedException {
        while (true) {
            try {
                EngineClient.read(engine.stream("POST", "/containers/" + id + "/wait", Map.of(), null));
            } catch (IOException goneOrAway) {
                Thread.sleep(RETRY);
            }
            Optional<JsonNode> container = inspectWhenReachable(id);
            if (container.isEmpty() || !container.get().at("/State/Running").asBoolean()) {
                return container;
            }
        }
    }

    void remove(String id) throws IOException {
        engine.callUnlessGone("DELETE", "/containers/" + id + "?force=1&v=1");
    }

    void removeTasksOf(AllocId allocation) throws IOException {
        for (JsonNode each : labelled(NODE + "=" + node, ALLOCATION + "=" + allocation, TASK)) {
            remove(each.path("Id").asText());
        }
    }

    /** Removes the holders of networks that were made and never started, as when a reply came too late for anyone. */
    void removeUnstartedHolders() throws IOException {
        long before = Instant.now().minus(CREATION_GRACE).getEpochSecond();
        for (JsonNode each : labelled(NODE + "=" + node)) {
            if (!each.path("Labels").has(TASK)
                    && each.path("State").asText().equals("created")
                    && each.path("Created").asLong() < before) {
                remove(each.path("Id").asText());
            }
        }
    }

    /** The allocations that have a container here. */
    Set<AllocId> owners() throws IOException {
        return labelled(NODE + "=" + node)
                .valueStream()
                .map(each -> new AllocId(each.path("Labels").path(ALLOCATION).asText()))
                .collect(Collectors.toSet());
    }

    private JsonNode labelled(String... labels) throws IOException {
        String filters = EngineClient.escaped(Json.text(Map.of("label", List.of(labels))));
        return engine.call("GET", "/containers/json?all=1&filters=" + filters, null);
    }
}
