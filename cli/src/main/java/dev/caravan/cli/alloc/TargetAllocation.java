package dev.caravan.cli.alloc;

import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiJob;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A target allocation is the one that a command acts on, with the API in its namespace. */
public record TargetAllocation(ApiClient api, ApiAllocation allocation) {
    public static final String ID =
            "The id of an allocation or a job, or its start. Of a job, the newest allocation is taken.";

    /** Given a job, this picks its newest allocation: one that has the task if there is one, and then one that runs. */
    public static TargetAllocation newest(ApiClient api, String prefix, @Nullable String task) {
        return switch (IdLookup.jobOrAllocation(api, prefix)) {
            case IdLookup.Found.OfAllocation(ApiAllocation allocation) -> of(api, allocation);
            case IdLookup.Found.OfJob(ApiJob job) ->
                newest(api, job, each -> task != null && each.taskStates().containsKey(task));
        };
    }

    /** Refuses to choose among a job's allocations, since a command that changes something must not guess. */
    static TargetAllocation only(ApiClient api, String prefix, @Nullable String task) {
        return switch (IdLookup.jobOrAllocation(api, prefix)) {
            case IdLookup.Found.OfAllocation(ApiAllocation allocation) -> of(api, allocation);
            case IdLookup.Found.OfJob(ApiJob job) -> {
                List<ApiAllocation> active = api.in(job.namespace()).allocations(job.id()).stream()
                        .filter(each -> each.isActive()
                                && (task == null || each.taskStates().containsKey(task)))
                        .toList();
                if (active.isEmpty()) {
                    throw new CommandFailure("\"" + job.id() + "\" has no running allocation"
                            + (task == null ? "." : " with the task \"" + task + "\"."));
                }
                if (active.size() > 1) {
                    throw new CommandFailure("name one of the allocations of \"" + job.id() + "\":"
                            + active.stream()
                                    .map(each -> "\n  " + each.shortId() + " " + each.name())
                                    .collect(Collectors.joining()));
                }
                yield of(api, active.getFirst());
            }
        };
    }

    static TargetAllocation newest(ApiClient api, ApiJob job, Predicate<ApiAllocation> preferred) {
        List<ApiAllocation> all = api.in(job.namespace()).allocations(job.id());
        ApiAllocation chosen = all.stream()
                .max(Comparator.<ApiAllocation, Boolean>comparing(preferred::test)
                        .thenComparing(each -> each.clientStatus().equals("running"))
                        .thenComparingLong(ApiAllocation::createIndex))
                .orElseThrow(() -> new CommandFailure("\"" + job.id() + "\" has no allocations: see caravan status."));
        if (all.size() > 1) {
            Terminal terminal = Terminal.system();
            terminal.err().println(terminal.paint(Style.FAINT, "From " + chosen.shortId() + " " + chosen.name() + ":"));
        }
        return of(api, chosen);
    }

    static TargetAllocation of(ApiClient api, ApiAllocation allocation) {
        return new TargetAllocation(api.in(allocation.namespace()), allocation);
    }

    /** Returns the task of that name, or else the one main task. */
    public String task(@Nullable String wanted) {
        ApiAllocation whole = api.get("/allocation/" + allocation.id()).as(ApiAllocation.class);
        List<ApiJob.Task> tasks = Optional.ofNullable(whole.job()).stream()
                .flatMap(job -> job.taskGroups().stream())
                .filter(group -> group.name().equals(whole.taskGroup()))
                .flatMap(group -> group.tasks().stream())
                .toList();
        List<ApiJob.Task> fitting = tasks.stream()
                .filter(each -> wanted == null ? each.isMain() : each.name().equals(wanted))
                .toList();
        if (fitting.size() != 1) {
            throw new CommandFailure("name one of the tasks of " + whole.name() + ": "
                    + tasks.stream().map(ApiJob.Task::name).collect(Collectors.joining(", ")) + ".");
        }
        return fitting.getFirst().name();
    }

    String path(String action) {
        return "/client/allocation/" + allocation.id() + "/" + action;
    }

    @Override
    public String toString() {
        return allocation.shortId() + " " + allocation.name();
    }
}
