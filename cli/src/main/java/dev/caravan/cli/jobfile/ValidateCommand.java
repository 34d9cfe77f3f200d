package dev.caravan.cli.jobfile;

import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.jobspec.InvalidJob;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan validate} checks job files without a server. */
@Command(name = "validate", description = "Check job files. No server is needed.")
public final class ValidateCommand implements Callable<Integer> {
    record Result(String file, boolean valid, List<String> errors, List<String> warnings) {}

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "A job file, or - for standard input.")
    List<Path> files = List.of();

    @Mixin
    JobFileOptions variables = new JobFileOptions();

    @Option(
            names = {"--json", "-json"},
            description = "Print a JSON list, with the errors and warnings of each file.")
    boolean json;

    /** Returns the command with no options. */
    public static ValidateCommand of(List<String> files) {
        var command = new ValidateCommand();
        command.files = files.stream().map(Path::of).toList();
        return command;
    }

    @Override
    public Integer call() {
        Terminal terminal = Terminal.system();
        List<Result> results = files.stream().map(this::check).toList();
        if (json) {
            terminal.json(results);
        } else {
            results.forEach(result -> print(result, terminal));
        }
        return results.stream().allMatch(Result::valid) ? 0 : 1;
    }

    private Result check(Path file) {
        try {
            return new Result(
                    UserFiles.name(file), true, List.of(), variables.read(file).warnings());
        } catch (InvalidJob invalid) {
            return new Result(UserFiles.name(file), false, invalid.problems(), List.of());
        }
    }

    private static void print(Result result, Terminal terminal) {
        result.errors().forEach(terminal::problem);
        result.warnings().forEach(terminal::warning);
        int errors = result.errors().size();
        if (result.valid()) {
            terminal.line(Style.GOOD, result.file() + " is valid.");
        } else {
            terminal.line(Style.BAD, result.file() + " has " + errors + (errors == 1 ? " error." : " errors."));
        }
    }
}
