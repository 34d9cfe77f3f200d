package dev.caravan.cli.dev;

import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.ClusterSpec;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.PrivateFiles;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan cluster} runs the cluster one part at a time, for scripts and for work on a single service. */
@Command(
        name = "cluster",
        description = "Start, kill or stop single parts of a cluster on this machine. They run in the background.")
public final class ClusterCommand implements Callable<Integer> {
    enum Action {
        START,
        KILL,
        STOP,
        WIPE,
        CHECK,
        REHEARSE
    }

    @Parameters(
            index = "0",
            paramLabel = "ACTION",
            description = {
                "start: start the parts, and wait until they are ready.",
                "kill: send them KILL. Tasks go on running.",
                "stop: stop them. With no part named, end the tasks too.",
                "wipe: kill the parts named, and delete their data.",
                "check: fail if a part has died, and show its last log lines.",
                "rehearse: record the caches with which clusters start quickly, unless they are current."
            })
    Action action = Action.CHECK;

    @Parameters(
            index = "1..*",
            paramLabel = "PART",
            description = "postgres, kafka, consul, job-api, scheduler, consul-sync or node-agent, or a further one"
                    + " of a service, such as node-agent-2. Default: all.")
    List<String> names = List.of();

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            defaultValue = "${env:CARAVAN_CLUSTER_DIR:-${sys:caravan.data}}",
            description = "The cluster's folder. Default: CARAVAN_CLUSTER_DIR, or else that of dev.")
    Path folder = Path.of("");

    @Option(
            names = "--logs",
            paramLabel = "FOLDER",
            defaultValue = "${env:CARAVAN_LOGS}",
            description = "Where the logs go. Default: CARAVAN_LOGS, or else logs in the cluster's folder.")
    @Nullable
    Path logs;

    @Option(
            names = "--consul-in-memory",
            paramLabel = "ADDRESS",
            defaultValue = "${env:CARAVAN_CONSUL_IN_MEMORY}",
            description =
                    "Run Consul in its development mode, bound to this address. Default: CARAVAN_CONSUL_IN_MEMORY.")
    @Nullable
    String consulInMemory;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Part[] parts = names.stream().map(Part::parse).toArray(Part[]::new);
        switch (action) {
            case START -> start(names.isEmpty() ? Part.ALL : List.of(parts));
            case KILL -> cluster().kill(names.isEmpty() ? cluster().started().toArray(Part[]::new) : parts);
            case STOP -> {
                if (names.isEmpty()) {
                    cluster().shutDown();
                } else {
                    cluster().stop(parts);
                }
            }
            case WIPE -> {
                if (names.isEmpty()) {
                    throw new CommandFailure("wipe deletes data: name the parts whose data is to go.");
                }
                for (Part part : parts) {
                    cluster().wipe(part);
                }
            }
            case CHECK -> cluster().requireAlive();
            case REHEARSE -> {
                if (Rehearsal.isDue(CaravanInstallation.current())) {
                    Rehearsal.run(CaravanInstallation.current(), Terminal.system());
                }
            }
        }
        return 0;
    }

    /** A part that joins running ones must be as guarded as they are. */
    private void start(List<Part> parts) throws IOException, InterruptedException {
        LocalCluster cluster = cluster();
        if (cluster.started().isEmpty()) {
            new PrivateFiles(cluster.spec()).issueTokens();
        }
        cluster.start(parts, _ -> {});
    }

    private LocalCluster cluster() throws IOException {
        return new LocalCluster(new ClusterSpec(
                CaravanInstallation.current(),
                folder,
                logs == null || logs.toString().isEmpty() ? folder.resolve("logs") : logs,
                ClusterSpec.publicPorts(ClusterSpec.NOMAD_PORT, ClusterSpec.CONSUL_PORT),
                consulInMemory));
    }
}
