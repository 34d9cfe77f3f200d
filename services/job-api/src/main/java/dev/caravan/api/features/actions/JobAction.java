package dev.caravan.api.features.actions;

import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.job.Job;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job action is a command that a job offers to its operators, as Nomad's API lists it. */
public record JobAction(String name, String command, List<String> args, String taskName, String taskGroupName) {
    public static List<JobAction> of(Job job) {
        return job.taskGroups().stream()
                .flatMap(group -> group.tasks().stream()
                        .flatMap(task -> task.actions().stream()
                                .map(action -> new JobAction(
                                        action.name(), action.command(), action.args(), task.name(), group.name()))))
                .toList();
    }

    /** @param task empty for whichever task of the group has the action */
    public static JobAction find(Job job, String group, String task, String name) {
        List<JobAction> offered = of(job).stream()
                .filter(each -> each.taskGroupName.equals(group) && (task.isEmpty() || each.taskName.equals(task)))
                .toList();
        List<JobAction> found =
                offered.stream().filter(each -> each.name.equals(name)).toList();
        if (found.size() > 1) {
            throw Refusal.invalid("task: several tasks have the action \"" + name + "\", so name one");
        }
        if (found.isEmpty()) {
            String others = offered.stream().map(JobAction::name).collect(Collectors.joining(", "));
            throw new Refusal(
                    Refusal.Reason.NOT_FOUND,
                    "%s has no action \"%s\"%s"
                            .formatted(
                                    task.isEmpty() ? "group \"" + group + "\"" : "task \"" + task + "\"",
                                    name,
                                    others.isEmpty() ? "" : "; it has " + others));
        }
        return found.getFirst();
    }

    public List<String> words() {
        return Stream.concat(Stream.of(command), args.stream()).toList();
    }
}
