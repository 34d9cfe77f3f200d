package dev.caravan.cli.run;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiDeployment;
import dev.caravan.cli.api.UnplacedGroup;
import dev.caravan.cli.terminal.LocalTimes;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rollout printer shows each event of a rollout once, as it happens, and at the end why it went as it did. */
final class RolloutPrinter {
    private static final Set<String> ROUTINE = Set.of("Received", "Task Setup", "Started");
    private static final int MAX_FAILURES_SHOWN = 3;
    private static final int LAST_EVENTS = 4;

    private final Terminal terminal;
    private final InstantSource clock;
    private final Map<String, String> latest = new HashMap<>();
    private final Set<String> printed = new HashSet<>();

    RolloutPrinter(Terminal terminal, InstantSource clock) {
        this.terminal = terminal;
        this.clock = clock;
    }

    void printProgress(RolloutProgress progress) {
        if (progress.own().status().equals("pending")) {
            return;
        }
        String unplaced = String.join("\n          ", UnplacedGroup.explain(progress.unplaced()));
        if (!unplaced.isEmpty()) {
            onChange("unplaced", Style.NOTE, unplaced);
        }
        progress.allocations().stream()
                .filter(allocation -> allocation.modifyIndex() >= progress.own().createIndex())
                .sorted(Comparator.comparing(ApiAllocation::name).thenComparingLong(ApiAllocation::createIndex))
                .forEach(allocation -> printProgress(allocation, progress.own().createTime()));
        ApiDeployment deployment = progress.deployment();
        if (deployment != null) {
            deployment
                    .taskGroups()
                    .forEach((name, group) ->
                            onChange("group " + name, Style.STRONG, "Group \"" + name + "\": " + group.progress()));
            if (deployment.status().equals("paused")) {
                onChange("deployment", Style.NOTE, "The deployment is paused.");
            } else if (deployment.status().equals("running")
                    && deployment.taskGroups().values().stream().anyMatch(ApiDeployment.Group::awaitsPromotion)) {
                onChange(
                        "deployment",
                        Style.NOTE,
                        "Waiting for the canaries of deployment " + deployment.id() + " to be promoted.");
            }
        }
    }

    void printOutcome(RolloutProgress progress, RolloutOutcome outcome) {
        String job = "Version " + progress.version() + " of \"" + progress.jobId() + "\"";
        ApiDeployment deployment = progress.deployment();
        switch (outcome) {
            case SUCCEEDED -> terminal.line(Style.GOOD, job + (deployment == null ? " has started." : " is healthy."));
            case UNPLACED ->
                terminal.line(
                        Style.BAD,
                        job + " cannot be placed whole. It stays submitted, and waits for a node that fits.");
            case FAILED -> {
                String why = progress.own().status().equals("failed")
                        ? progress.own().statusDescription()
                        : deployment == null ? "an allocation failed" : deployment.statusDescription();
                terminal.line(Style.BAD, job + " failed: " + why);
                progress.failedAllocations().stream()
                        .sorted(Comparator.comparingLong(ApiAllocation::createIndex))
                        .limit(MAX_FAILURES_SHOWN)
                        .forEach(this::printFailure);
            }
        }
    }

    private void printProgress(ApiAllocation allocation, long since) {
        String who = allocation.shortId() + " " + allocation.name();
        allocation
                .taskStates()
                .forEach((task, state) -> state.events().stream()
                        .filter(event -> event.time() >= since && !ROUTINE.contains(event.type()))
                        .filter(event -> printed.add(allocation.id() + task + event))
                        .forEach(event -> printLine(Style.FAINT, who + ": " + describe(task, event))));
        String status = !allocation.isWanted() && allocation.isActive() ? "stopping" : allocation.clientStatus();
        String health = status.equals("running") && !allocation.health().isEmpty() ? allocation.health() : status;
        onChange(allocation.id(), Style.of(health), who + " on " + allocation.nodeName() + ": " + health);
        allocation.problems().stream()
                .filter(problem -> printed.add(allocation.id() + problem))
                .forEach(problem -> printLine(Style.BAD, who + ": " + problem));
    }

    private void printFailure(ApiAllocation allocation) {
        terminal.heading(allocation.shortId() + " " + allocation.name() + " on " + allocation.nodeName());
        allocation.problems().forEach(problem -> terminal.line("  " + problem));
        allocation.taskStates().forEach((task, state) -> {
            List<ApiAllocation.Event> events = state.events();
            events.subList(Math.max(0, events.size() - LAST_EVENTS), events.size())
                    .forEach(event -> terminal.line("  " + describe(task, event)));
        });
        terminal.line(Style.FAINT, "  Its output: caravan logs --stderr " + allocation.shortId());
    }

    private static String describe(String task, ApiAllocation.Event event) {
        return "task " + task + ": " + event.type()
                + (event.displayMessage().isEmpty() ? "" : ": " + event.displayMessage());
    }

    private void onChange(String subject, Style style, String text) {
        if (!text.equals(latest.put(subject, text))) {
            printLine(style, text);
        }
    }

    private void printLine(Style style, String text) {
        terminal.out()
                .println(terminal.paint(Style.FAINT, LocalTimes.clock(clock.instant())) + "  "
                        + terminal.paint(style, text));
    }
}
