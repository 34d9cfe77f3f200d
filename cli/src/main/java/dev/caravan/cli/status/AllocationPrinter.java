package dev.caravan.cli.status;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.terminal.LocalTimes;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.cli.terminal.TextTable;
import java.util.Optional;

/** This printer shows an allocation with its ports, its checks, and the events of each task. */
record AllocationPrinter(ApiAllocation allocation) {
    void print(Terminal terminal) {
        var table = new TextTable()
                .row("Allocation", allocation.id())
                .row("Name", allocation.name())
                .row("Job", allocation.jobId() + ", version " + allocation.jobVersion())
                .row("Node", allocation.nodeName())
                .row("Desired", described(allocation.desiredStatus(), allocation.desiredDescription()))
                .row("Status", described(allocation.clientStatus(), allocation.clientDescription()))
                .row("Created", LocalTimes.full(allocation.createTime()));
        if (!allocation.health().isEmpty()) {
            table.row("Health", allocation.health());
        }
        Optional.ofNullable(allocation.allocatedResources())
                .map(ApiAllocation.Resources::shared)
                .ifPresent(shared -> shared.ports().forEach(port -> table.row("Port " + port.label(), port.address())));
        table.print(terminal);
        allocation.problems().forEach(problem -> terminal.line(Style.BAD, problem));
        ApiAllocation.Registrations registrations = allocation.registrations();
        if (registrations != null && !registrations.checks().isEmpty()) {
            terminal.heading("Checks");
            var checks = new TextTable("NAME", "STATUS", "OUTPUT");
            registrations.checks().values().forEach(check -> checks.row(check.name(), check.status(), check.output()));
            checks.print(terminal);
        }
        allocation.taskStates().forEach((name, task) -> {
            terminal.heading("Task \"%s\": %s, restarts: %d"
                    .formatted(name, task.failed() ? "failed" : task.state(), task.restarts()));
            var events = new TextTable("TIME", "EVENT", "DETAIL");
            task.events()
                    .forEach(event -> events.row(LocalTimes.full(event.time()), event.type(), event.displayMessage()));
            events.print(terminal);
        });
    }

    private static String described(String status, String description) {
        return description.isEmpty() ? status : status + " (" + description + ")";
    }
}
