package dev.caravan.cli.plan;

import dev.caravan.cli.api.UnplacedGroup;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.model.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** This printer shows a dry run: the difference as a tree, then what the scheduler would do about it. */
record DryRunPrinter(Terminal terminal, boolean verbose) {
    void print(DryRunReply plan) {
        if (!plan.changesAnything()) {
            terminal.line("No changes: \"" + plan.diff().id() + "\" already is as the file says.");
            return;
        }
        part(plan.diff(), "job \"" + plan.diff().id() + "\"", 0, true);
        terminal.out().println();
        plan.actions().forEach((group, actions) -> {
            var words = new ArrayList<>(actions.changes());
            if (actions.ignore() > 0) {
                words.add("leave " + actions.ignore() + " for now");
            }
            terminal.line("Group \"" + group + "\": " + (words.isEmpty() ? "nothing to do" : String.join(", ", words)));
        });
        UnplacedGroup.explain(plan.failedTgAllocs()).forEach(line -> terminal.line(Style.NOTE, line));
        terminal.line(
                Style.FAINT,
                "To run it only if the job has not changed meanwhile: caravan run --check-index "
                        + plan.jobModifyIndex() + " FILE");
    }

    /** All the settings of a new job, group or task would bury what matters, so only its title is shown. */
    private void part(DryRunReply.Part part, String title, int depth, boolean titleOnly) {
        line(part.type(), depth, title + notes(part.annotations()));
        if (verbose || !titleOnly || part.type().equals("Edited")) {
            part.fields().stream().filter(field -> isShown(field, titleOnly)).forEach(field -> field(field, depth + 1));
            changed(part.objects()).forEach(object -> part(object, object.name(), depth + 1, false));
        }
        changed(part.taskGroups()).forEach(group -> part(group, "group \"" + group.name() + "\"", depth + 1, true));
        changed(part.tasks()).forEach(task -> part(task, "task \"" + task.name() + "\"", depth + 1, true));
    }

    /** Of the unchanged fields, only those that say which block this is are shown. */
    private static boolean isShown(DryRunReply.Field field, boolean titleOnly) {
        return !field.type().equals("None")
                || (!titleOnly && Set.of("Name", "Label", "DestPath").contains(field.name()));
    }

    private static Stream<DryRunReply.Part> changed(List<DryRunReply.Part> parts) {
        return parts.stream().filter(part -> !part.type().equals("None"));
    }

    private void field(DryRunReply.Field field, int depth) {
        String notes = notes(field.annotations());
        if (!field.type().equals("None")
                && (field.old().contains("\n") || field.next().contains("\n"))) {
            line(field.type(), depth, field.name() + ":" + notes);
            LineDiff.of(field.old(), field.next()).forEach(each -> line(each.type(), depth + 1, each.text()));
            return;
        }
        String value = switch (field.type()) {
            case "Edited" -> quoted(field.old()) + " => " + quoted(field.next());
            case "Deleted" -> quoted(field.old());
            default -> quoted(field.next());
        };
        line(field.type(), depth, field.name() + ": " + value + notes);
    }

    private void line(String type, int depth, String text) {
        String indent = "  ".repeat(depth);
        switch (type) {
            case "Added" -> terminal.line(Style.GOOD, indent + "+ " + text);
            case "Deleted" -> terminal.line(Style.BAD, indent + "- " + text);
            case "Edited" -> terminal.line(Style.NOTE, indent + "~ " + text);
            default -> terminal.line(indent + "  " + text);
        }
    }

    private static String quoted(String value) {
        return Json.text(value);
    }

    private static String notes(List<String> annotations) {
        return annotations.isEmpty() ? "" : " (" + String.join(", ", annotations) + ")";
    }
}
