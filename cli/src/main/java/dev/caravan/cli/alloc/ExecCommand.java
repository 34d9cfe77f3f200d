package dev.caravan.cli.alloc;

import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.model.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan exec} runs a command in a task. */
@Command(
        name = "exec",
        description = "Run a command in a task, and exit as it does.",
        modelTransformer = ExecCommand.OptionsFirst.class)
public final class ExecCommand extends ApiCommand implements Callable<Integer> {
    /** What follows the id is the command's own, dashes and all. */
    static final class OptionsFirst implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec spec) {
            spec.parser().stopAtPositional(true);
            return spec;
        }
    }

    @Parameters(index = "0", paramLabel = "ID", description = TargetAllocation.ID)
    String prefix = "";

    @Parameters(index = "1..*", paramLabel = "COMMAND", description = "Default: /bin/sh.")
    List<String> words = new ArrayList<>();

    @Option(
            names = {"--task", "-task"},
            paramLabel = "TASK",
            description = "Needed if there are several main tasks.")
    @Nullable
    String task;

    @Mixin
    TtyOptions exec = new TtyOptions();

    @Override
    public Integer call() {
        List<String> given = words.indexOf("--") == 0 ? words.subList(1, words.size()) : words;
        TargetAllocation target = TargetAllocation.newest(connect(), prefix, task);
        return exec.run(
                target.api(),
                target.path("exec") + "?task=" + HttpEndpoint.escape(target.task(task)) + "&command="
                        + HttpEndpoint.escape(Json.text(given.isEmpty() ? List.of("/bin/sh") : given)));
    }
}
