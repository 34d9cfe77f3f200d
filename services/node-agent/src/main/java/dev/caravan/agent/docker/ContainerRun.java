package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.Exit;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.RunUsage;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.driver.WindowSize;
import dev.caravan.model.alloc.DriverNetwork;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A container run is a run of a {@code docker} task. */
final class ContainerRun implements Run {
    private static final System.Logger LOG = System.getLogger(ContainerRun.class.getName());
    private static final Duration LAST_OUTPUT = Duration.ofSeconds(10);

    private final EngineClient engine;
    private final Containers containers;
    private final ContainerLogs logs;
    private final String id;
    private final Signal stopSignal;
    private final boolean choseCores;
    private final Consumer<String> progress;
    private final DriverNetwork network;
    private final AtomicReference<@Nullable List<Integer>> wantedCores = new AtomicReference<>();
    private final CompletableFuture<Exit> exit = new CompletableFuture<>();

    ContainerRun(
            EngineClient engine,
            Containers containers,
            ContainerLogs logs,
            JsonNode container,
            DriverNetwork network,
            boolean choseCores,
            Consumer<String> progress) {
        this.progress = progress;
        this.choseCores = choseCores;
        this.engine = engine;
        this.containers = containers;
        this.logs = logs;
        this.network = network;
        id = container.path("Id").asText();
        stopSignal = Signal.named(container.at("/Config/StopSignal").asText()).orElse(Signal.TERM);
        Thread.startVirtualThread(this::watch);
    }

    @Override
    public CompletableFuture<Exit> exit() {
        return exit;
    }

    @Override
    public Signal stopSignal() {
        return stopSignal;
    }

    @Override
    public void signal(Signal signal) throws IOException {
        try (var _ = engine.watch(progress)) {
            engine.callUnlessGone("POST", "/containers/" + id + "/kill?signal=" + signal);
        }
    }

    @Override
    public Optional<DriverNetwork> network() {
        return Optional.of(network);
    }

    @Override
    public RunUsage usage() throws IOException {
        JsonNode stats = engine.call("GET", "/containers/" + id + "/stats?stream=0&one-shot=1", null);
        JsonNode memory = stats.at("/memory_stats/stats");
        JsonNode cpu = stats.at("/cpu_stats/cpu_usage");
        return new RunUsage(
                // The names of cgroup v1 and v2.
                memory.path("rss").asLong() + memory.path("anon").asLong(),
                Duration.ofNanos(cpu.path("usage_in_usermode").asLong()),
                Duration.ofNanos(cpu.path("usage_in_kernelmode").asLong()));
    }

    @Override
    public Command exec(List<String> words) throws IOException {
        return new ContainerCommand(engine, id, words, null);
    }

    @Override
    public Command execInTerminal(List<String> words, WindowSize size) throws IOException {
        return new ContainerCommand(engine, id, words, size);
    }

    @Override
    public void moveTo(List<Integer> cores) {
        if (!choseCores && wantedCores.getAndSet(cores) == null) {
            // The caller holds up the starts of every driver, so it does not wait for the engine.
            BackgroundThread.spawn("move-container", this::move);
        }
    }

    @Override
    public void release() throws IOException {
        containers.remove(id);
        logs.forget();
    }

    /** Goes on until the container has the cores that were asked for last. */
    private void move() throws InterruptedException {
        List<Integer> sent;
        do {
            sent = Backoff.retry(
                    () -> update(Objects.requireNonNull(wantedCores.get())),
                    why -> LOG.log(Level.WARNING, "Cannot move container {0} to other cores yet: {1}", id, why));
        } while (!wantedCores.compareAndSet(sent, null));
    }

    private List<Integer> update(List<Integer> cores) throws IOException {
        try {
            if (!exit.isDone()) {
                engine.call(
                        "POST", "/containers/" + id + "/update", Map.of("CpusetCpus", ContainerRequest.cpuset(cores)));
            }
        } catch (EngineClient.ErrorReply e) {
            LOG.log(e.isGone() ? Level.DEBUG : Level.WARNING, "Cannot move container {0} to other cores: {1}", id, e);
        }
        return cores;
    }

    private void watch() {
        var exited = new CompletableFuture<Exit>();
        Thread copier = Thread.startVirtualThread(() -> logs.copy(exited));
        try {
            Optional<JsonNode> ended = containers.awaitExit(id);
            exited.complete(ended.isEmpty() ? Exit.unknown("the container was removed") : exitOf(ended.get()));
            copier.join(LAST_OUTPUT);
            exit.complete(exited.join());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Exit exitOf(JsonNode container) throws InterruptedException {
        JsonNode state = container.path("State");
        int code = state.path("ExitCode").asInt();
        if (new EngineRestarts(engine).mayHaveEnded(container)) {
            return new Exit(code, 0, Exit.Cause.INTERRUPTED, "Docker has restarted since the container ran");
        }
        // The mark is also set when a child was killed and the task carried on.
        var cause = code != 0 && state.path("OOMKilled").asBoolean() ? Exit.Cause.OUT_OF_MEMORY : Exit.Cause.ORDINARY;
        return new Exit(code, 0, cause, state.path("Error").asText());
    }
}
