package dev.caravan.cli.cluster;

import dev.caravan.cli.failure.CommandFailure;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A local cluster starts, kills and stops its parts, which outlive this JVM unless they are stopped. */
public final class LocalCluster {
    private static final Duration START_LIMIT = Duration.ofMinutes(4);
    private static final Duration STOP_GRACE = Duration.ofSeconds(10);
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(50);

    private final ClusterSpec spec;
    private final Ports ports;
    private final Map<Part, List<String>> wrappers = new ConcurrentHashMap<>();
    private final Map<Part, CaravanInstallation> installations = new ConcurrentHashMap<>();
    private final Object launching = new Object();
    private boolean isShutDown;

    public LocalCluster(ClusterSpec spec) throws IOException {
        if (!Files.exists(Path.of("/proc/self/stat"))) {
            throw new CommandFailure("a cluster runs only on Linux: use a Linux machine or virtual machine.");
        }
        Files.createDirectories(spec.folder());
        Files.createDirectories(spec.logs());
        this.spec = spec;
        this.ports = new Ports(spec.folder().resolve("ports.properties"), spec.fixedPorts());
    }

    public ClusterSpec spec() {
        return spec;
    }

    public int port(Part part) {
        return port(PartPort.main(part));
    }

    public int port(PartPort port) {
        return ports.of(port);
    }

    public URI url(Part part) {
        return URI.create("http://127.0.0.1:" + port(part));
    }

    /** Replaces a service's own settings, from its next start on. */
    public void configure(Part part, Map<String, String> settings) throws IOException {
        var properties = new Properties();
        properties.putAll(settings);
        try (Writer file = Files.newBufferedWriter(spec.settings(part))) {
            properties.store(file, null);
        }
    }

    /** Starts a part, from now on, through a command that then becomes it, as {@code nsenter} does. */
    public void wrap(Part part, String... command) {
        wrappers.put(part, List.of(command));
    }

    /** Starts a service, from now on, from another checkout or release than the cluster's own. */
    public void runFrom(Part part, CaravanInstallation installation) {
        installations.put(part, installation);
    }

    public void start(Part... parts) throws InterruptedException {
        start(List.of(parts), _ -> {});
    }

    /** Starts those that do not run, all at once, and returns when all are ready. The first failure ends the wait. */
    public void start(Collection<Part> parts, Consumer<Part> onReady) throws InterruptedException {
        List<Part> due =
                parts.stream().distinct().filter(part -> !isRunning(part)).toList();
        due.forEach(this::requireFreePorts);
        var database = new CountDownLatch(due.contains(Part.POSTGRES) ? 1 : 0);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            var starts = new ExecutorCompletionService<Part>(threads);
            for (Part part : due) {
                var _ = starts.submit(() -> {
                    // job-api migrates the database as it starts.
                    if (part.role() == Role.JOB_API) {
                        database.await();
                    }
                    startOne(part, due.contains(Part.JOB_API));
                    if (part.equals(Part.POSTGRES)) {
                        database.countDown();
                    }
                    return part;
                });
            }
            try {
                for (int i = 0; i < due.size(); i++) {
                    onReady.accept(starts.take().get());
                }
            } catch (ExecutionException e) {
                throw e.getCause() instanceof CommandFailure failure
                        ? failure
                        : new CommandFailure("the cluster could not start: " + e.getCause(), e);
            } finally {
                threads.shutdownNow();
            }
        }
    }

    public boolean isRunning(Part part) {
        return process(part).isPresent();
    }

    public Optional<ProcessHandle> process(Part part) {
        return new PidFile(spec, part).process();
    }

    /** The parts that were started and not stopped since, whether or not they still run. */
    public List<Part> started() throws IOException {
        try (Stream<Path> files = Files.list(spec.folder())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(PidFile.SUFFIX))
                    .map(name -> Part.parse(name.substring(0, name.length() - PidFile.SUFFIX.length())))
                    .sorted()
                    .toList();
        }
    }

    /** Fails, with the end of their logs, if any parts have died by themselves. */
    public void requireAlive() throws IOException {
        String deaths = started().stream()
                .filter(part -> !isRunning(part))
                .map(part -> part + " has exited. " + lastLines(part))
                .collect(Collectors.joining("\n"));
        if (!deaths.isEmpty()) {
            throw new CommandFailure(deaths);
        }
    }

    public String lastLines(Part part) {
        return new PartLog(spec.log(part), 0).lastLines();
    }

    /** Sends KILL to the parts' own processes, never to a task, and returns once they are gone. */
    public void kill(Part... parts) throws IOException, InterruptedException {
        end(List.of(parts), _ -> "KILL");
    }

    /** Asks the parts to stop, and kills any that is slow to. Tasks go on running. */
    public void stop(Part... parts) throws IOException, InterruptedException {
        end(List.of(parts), part -> program(part, false).stopSignal());
    }

    /** Sends a running part a signal by name, such as STOP to freeze it and CONT to let it go on. */
    public void signal(Part part, String signal) throws IOException, InterruptedException {
        ProcessHandle process = process(part).orElseThrow(() -> new CommandFailure(part + " does not run."));
        Processes.signal(process, signal);
        if (part.equals(Part.POSTGRES)) {
            // Its backends do the answering.
            for (ProcessHandle backend : process.children().toList()) {
                Processes.signal(backend, signal);
            }
        }
    }

    /** Kills a part and deletes its data. */
    public void wipe(Part part) throws IOException, InterruptedException {
        kill(part);
        Folders.delete(spec.data(part));
    }

    /** Kills an agent's tasks and their supervisors, as a reboot would. */
    public void killTasks(Part agent) throws InterruptedException {
        TaskCleanup.end(spec.data(agent), Duration.ZERO);
    }

    /** Ends what an earlier user of this folder left running, and gives up the ports that others have taken since. */
    public void reclaim() throws IOException, InterruptedException {
        stopEverything();
        ports.forgetBusy();
    }

    /** Ends every part and every task, for good: a start that is under way in another thread fails. */
    public void shutDown() throws IOException, InterruptedException {
        synchronized (launching) {
            isShutDown = true;
        }
        stopEverything();
    }

    /** The services go first, so that none of them fills its log with the loss of a store. */
    private void stopEverything() throws IOException, InterruptedException {
        List<Part> parts = started();
        stop(parts.stream().filter(part -> part.role().isService()).toArray(Part[]::new));
        TaskCleanup.end(spec.folder(), STOP_GRACE);
        stop(parts.stream().filter(part -> !part.role().isService()).toArray(Part[]::new));
        for (Part part : parts) {
            if (part.role() == Role.NODE_AGENT) {
                ContainerCleanup.end(spec.data(part), new ServiceProgram(part, spec, ports, false).dockerEngine());
                NetworkCleanup.end(spec.data(part));
            }
        }
        Folders.unmountBelow(spec.folder());
        new PrivateFiles(spec).forgetTokens();
    }

    private void end(List<Part> parts, Function<Part, String> signal) throws IOException, InterruptedException {
        var ending = new ArrayList<ProcessHandle>();
        for (Part part : parts) {
            Optional<ProcessHandle> process = process(part);
            if (process.isPresent()) {
                ending.add(process.get());
                if (part.equals(Part.POSTGRES) || part.equals(Part.CONSUL)) {
                    // PostgreSQL's backends, or Consul's gate, would go on answering for a moment.
                    process.get().children().forEach(ending::add);
                }
                Processes.signal(process.get(), signal.apply(part));
            }
        }
        Processes.awaitOrKill(ending, STOP_GRACE);
        for (Part part : parts) {
            new PidFile(spec, part).delete();
        }
    }

    private void requireFreePorts(Part part) {
        for (PartPort port : program(part, false).ports()) {
            if (!Ports.isFree(ports.of(port))) {
                throw new PortInUse(part, ports.of(port));
            }
        }
    }

    private void startOne(Part part, boolean withApi) throws IOException, InterruptedException {
        PartProgram program = program(part, withApi || isRunning(Part.JOB_API));
        List<String> command = program.prepare();
        long start = System.nanoTime();
        PartLog log = PartLog.fromNow(spec.log(part));
        Process process = launch(part, command);
        while (!program.isReady(log.text())) {
            if (System.nanoTime() - start > START_LIMIT.toNanos()) {
                throw new CommandFailure(
                        part + " is not ready after " + START_LIMIT.toMinutes() + " minutes. " + log.lastLines());
            }
            if (process.waitFor(PROBE_INTERVAL)) {
                if (!program.mayRetry(log.text())) {
                    throw new CommandFailure(
                            part + " exited with status " + process.exitValue() + ". " + log.lastLines());
                }
                log = PartLog.fromNow(spec.log(part));
                process = launch(part, command);
            }
        }
    }

    /** The part gets a Unix session of its own, so that Ctrl-C reaches only the starter, which then stops the parts in order. */
    private Process launch(Part part, List<String> command) throws IOException {
        var whole = new ArrayList<>(command);
        whole.addAll(0, wrappers.getOrDefault(part, List.of()));
        whole.addFirst(CaravanInstallation.program("setsid", "util-linux"));
        var builder = new ProcessBuilder(whole)
                .directory(spec.folder().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.appendTo(spec.log(part).toFile()))
                .redirectErrorStream(true);
        // Tasks inherit the agent's PATH, and the examples run the JDK's web server.
        builder.environment().merge("PATH", CaravanInstallation.jdkTools().toString(), (path, jdk) -> jdk + ":" + path);
        // These steer the launcher and the scripts. A part takes its settings from its own file.
        builder.environment().keySet().removeIf(name -> name.startsWith("CARAVAN_"));
        // Each of glibc's arenas keeps memory of its own, and a JVM would get eight for each core.
        builder.environment().putIfAbsent("MALLOC_ARENA_MAX", "2");
        if (part.role() == Role.NODE_AGENT) {
            TaskCleanup.mark(builder.environment(), spec.data(part));
        }
        synchronized (launching) {
            if (isShutDown) {
                throw new CommandFailure("the cluster is stopping.");
            }
            Process process = builder.start();
            new PidFile(spec, part).write(process.pid());
            return process;
        }
    }

    private PartProgram program(Part part, boolean hasApi) {
        return switch (part.role()) {
            case POSTGRES -> new PostgresProgram(spec, ports);
            case KAFKA -> new KafkaProgram(spec, ports);
            case CONSUL -> new ConsulProgram(spec, ports);
            case JOB_API, SCHEDULER, CONSUL_SYNC, NODE_AGENT ->
                new ServiceProgram(
                        part, spec.with(installations.getOrDefault(part, spec.installation())), ports, hasApi);
        };
    }
}
