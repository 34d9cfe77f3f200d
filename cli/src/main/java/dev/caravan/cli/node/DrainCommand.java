package dev.caravan.cli.node;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.ChangeWatcher;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.why.ApiObstacle;
import dev.caravan.hcl.go.GoDuration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan drain} moves a node's work to other nodes, and says what that waits for. */
@Command(
        name = "drain",
        description = "Move a node's work to other nodes, and say what that waits for.",
        footer = "%nExits with 0 once the node is drained, and 2 if the drain is canceled.")
public final class DrainCommand extends ApiCommand implements Callable<Integer> {
    /** The answer changes with every report in the cluster, and is not worth asking for more often than this. */
    private static final Duration PAUSE = Duration.ofMillis(250);

    record Answer(String nodeName, String status, int remaining, List<OfJob> jobs) {}

    record OfJob(String namespace, String jobId, List<ApiObstacle> obstacles) {}

    static final class Action {
        @Option(
                names = {"--deadline", "-deadline"},
                paramLabel = "DURATION",
                description = "When to stop what is left, such as 90s or 1h30m. The default is 1h.")
        String deadline = "1h";

        @Option(
                names = {"--no-deadline", "-no-deadline"},
                description = "Wait for as long as it takes.")
        boolean noDeadline;

        @Option(
                names = {"--force", "-force"},
                description = "Stop everything now.")
        boolean force;

        @Option(
                names = {"--cancel", "-cancel"},
                description = "End the drain, and let the node take work again.")
        boolean cancel;

        @Option(
                names = {"--monitor", "-monitor"},
                description = "Only follow the drain that is under way.")
        boolean monitor;
    }

    @Parameters(paramLabel = "NODE", description = "The node's name, its id, or the start of its id.")
    String wanted = "";

    @ArgGroup
    Action action = new Action();

    @Option(
            names = {"--ignore-system", "-ignore-system"},
            description = "Leave system jobs running.")
    boolean ignoreSystem;

    @Option(
            names = {"--keep-ineligible", "-keep-ineligible"},
            description = "With --cancel, still give the node no new work.")
    boolean keepIneligible;

    @Option(
            names = {"--meta", "-meta"},
            paramLabel = "KEY=VALUE",
            description = "A note to keep with the drain.")
    Map<String, String> meta = new TreeMap<>();

    @Option(
            names = {"--detach", "-detach"},
            description = "Do not wait for the drain to end.")
    boolean detach;

    @Override
    public Integer call() throws InterruptedException {
        if (keepIneligible && !action.cancel) {
            throw new CommandFailure("--keep-ineligible goes with --cancel.");
        }
        Duration deadline =
                action.force ? Duration.ofNanos(-1) : action.noDeadline ? Duration.ZERO : duration(action.deadline);
        ApiClient api = connect().in("*");
        String path = "/node/" + IdLookup.node(api, wanted);
        if (action.cancel) {
            api.send("PUT", path + "/drain", Map.of("MarkEligible", !keepIneligible, "Meta", meta));
            terminal.line(wanted + " is not draining, and takes " + (keepIneligible ? "no new work." : "work again."));
            return 0;
        }
        if (!action.monitor) {
            var spec = Map.of("Deadline", deadline.toNanos(), "IgnoreSystemJobs", ignoreSystem);
            api.send("PUT", path + "/drain", Map.of("DrainSpec", spec, "Meta", meta));
            terminal.line("Draining " + wanted + ".");
        }
        return follow(api, path + "/why");
    }

    private int follow(ApiClient api, String path) throws InterruptedException {
        try (var changes = new ChangeWatcher(api, terminal)) {
            changes.watch(path);
            Set<OfJob> printed = Set.of();
            while (true) {
                Answer answer = changes.read(() -> api.get(path).as(Answer.class));
                if (!answer.status().equals("draining")) {
                    return printOutcome(answer);
                }
                printed = printChanges(answer, printed);
                if (detach) {
                    return 0;
                }
                Thread.sleep(PAUSE);
                changes.await(Duration.ofMinutes(1));
            }
        }
    }

    /** Prints the jobs whose obstacles have changed. */
    private Set<OfJob> printChanges(Answer answer, Set<OfJob> printed) {
        for (OfJob job : answer.jobs()) {
            if (!printed.contains(job)) {
                terminal.heading(
                        "%s in %s (%d left on the node)".formatted(job.jobId(), job.namespace(), answer.remaining()));
                job.obstacles().forEach(obstacle -> obstacle.print(terminal));
            }
        }
        return Set.copyOf(answer.jobs());
    }

    private int printOutcome(Answer answer) {
        if (answer.status().isEmpty()) {
            throw new CommandFailure(answer.nodeName() + " has never been drained.");
        }
        boolean complete = answer.status().equals("complete");
        terminal.line(
                complete ? Style.GOOD : Style.NOTE,
                complete
                        ? "The drain of " + answer.nodeName() + " is complete. `caravan drain " + answer.nodeName()
                                + " --cancel` lets it take work again."
                        : "The drain of " + answer.nodeName() + " was canceled.");
        return complete ? 0 : 2;
    }

    static Duration duration(String text) {
        return GoDuration.parse(text)
                .filter(Duration::isPositive)
                .orElseThrow(() -> new CommandFailure(
                        "--deadline: \"" + text + "\" is not a duration above zero, such as 90s or 1h30m."));
    }
}
