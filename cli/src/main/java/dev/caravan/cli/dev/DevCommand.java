package dev.caravan.cli.dev;

import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.ClusterSpec;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.PortInUse;
import dev.caravan.cli.cluster.PrivateFiles;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.jobfile.CheckedJobFile;
import dev.caravan.cli.jobfile.JobFileOptions;
import dev.caravan.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan dev} runs a whole cluster in the foreground, which ends with the command. */
@Command(
        name = "dev",
        description = "Run a whole cluster on this machine, and a job on it if one is given, until Ctrl-C.")
public final class DevCommand implements Callable<Integer> {
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

    @Parameters(arity = "0..1", paramLabel = "JOB_FILE", description = "A job to run, in HCL or JSON.")
    @Nullable
    Path jobFile;

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            defaultValue = "${sys:caravan.data}",
            description = "Where the cluster keeps its data and logs. Default: ${DEFAULT-VALUE}.")
    Path folder = Path.of("");

    @Option(names = "--port", paramLabel = "PORT", description = "The API's port. Default: ${DEFAULT-VALUE}.")
    int apiPort = ClusterSpec.NOMAD_PORT;

    @Option(names = "--consul-port", paramLabel = "PORT", description = "Consul's port. Default: ${DEFAULT-VALUE}.")
    int consulPort = ClusterSpec.CONSUL_PORT;

    @Mixin
    JobFileOptions variables = new JobFileOptions();

    private final Terminal terminal = Terminal.system();
    private volatile boolean isStopping;

    @Override
    public Integer call() throws IOException, InterruptedException {
        requireValidPorts();
        CheckedJobFile job = jobFile == null ? null : variables.read(jobFile);
        var spec = new ClusterSpec(
                CaravanInstallation.current(),
                folder,
                folder.resolve("logs"),
                ClusterSpec.publicPorts(apiPort, consulPort),
                null);
        try (FileChannel _ = lock(spec.folder())) {
            var cluster = new LocalCluster(spec);
            // The job runs on a thread of its own, so that a part that dies during a long rollout is noticed.
            Thread runner = Thread.ofVirtual().unstarted(() -> run(job, cluster));
            // Ctrl-C, a closed terminal and a failure below all end here.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> shutDown(cluster, runner)));
            start(cluster);
            runner.start();
            while (!isStopping) {
                cluster.requireAlive();
                Thread.sleep(WATCH_INTERVAL);
            }
        } catch (CommandFailure e) {
            if (!isStopping) {
                throw e;
            }
        }
        return 0;
    }

    private void requireValidPorts() {
        if (IntStream.of(apiPort, consulPort).anyMatch(port -> port < 1 || port > 65_535) || apiPort == consulPort) {
            throw new CommandFailure("--port and --consul-port must be two different numbers from 1 to 65535.");
        }
    }

    /** The system releases the lock however this process ends. */
    private static FileChannel lock(Path folder) {
        try {
            FileChannel file = FileChannel.open(
                    Files.createDirectories(folder).resolve("dev.lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE);
            if (file.tryLock() == null) {
                file.close();
                throw new CommandFailure("another caravan dev already uses " + folder + ": stop it with Ctrl-C first.");
            }
            return file;
        } catch (IOException e) {
            throw new CommandFailure("cannot write to " + folder + ": choose another folder with --data-dir.", e);
        }
    }

    private void start(LocalCluster cluster) throws IOException, InterruptedException {
        cluster.reclaim();
        new PrivateFiles(cluster.spec()).issueTokens();
        terminal.line("Starting a cluster. Its logs are in " + cluster.spec().logs() + ".");
        if (Rehearsal.isDue(cluster.spec().installation())) {
            terminal.line("It starts several times faster once you have run `caravan cluster rehearse`.");
        }
        long start = System.nanoTime();
        try {
            cluster.start(
                    Part.ALL,
                    part -> terminal.line(
                            "  %-12s ready after %4.1f s".formatted(part, (System.nanoTime() - start) / 1e9)));
        } catch (PortInUse e) {
            String option = e.part().equals(Part.CONSUL) ? "--consul-port" : "--port";
            throw new CommandFailure(
                    "port %d is in use: stop the program that listens there, or move %s with %s."
                            .formatted(e.number(), e.part().equals(Part.CONSUL) ? "Consul" : "the API", option),
                    e);
        }
        terminal.line("\nNOMAD_ADDR=" + cluster.url(Part.JOB_API));
        terminal.line("CONSUL_HTTP_ADDR=" + cluster.url(Part.CONSUL));
    }

    /** The cluster stays up when its job fails, so that the user can look into why. */
    private void run(@Nullable CheckedJobFile job, LocalCluster cluster) {
        try {
            if (job != null) {
                terminal.line("");
                new DevJobRunner(job, cluster, terminal).run();
            }
        } catch (CommandFailure e) {
            if (!isStopping) {
                terminal.problem("caravan: " + e.getMessage());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (!isStopping) {
            terminal.line("\nCtrl-C stops the cluster and its tasks. Its data stays in "
                    + cluster.spec().folder() + ".");
        }
    }

    private void shutDown(LocalCluster cluster, Thread runner) {
        isStopping = true;
        runner.interrupt();
        try {
            if (!cluster.started().isEmpty()) {
                terminal.line("\nStopping the cluster and its tasks.");
            }
            cluster.shutDown();
        } catch (IOException | InterruptedException | CommandFailure e) {
            terminal.problem("caravan: not everything was stopped: " + e.getMessage());
        }
    }
}
