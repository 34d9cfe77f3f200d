package dev.caravan.cli.alloc;

import dev.caravan.cli.api.ApiClient;
import java.util.Optional;
import picocli.CommandLine.Option;

/** These options say whether a command in a task gets a terminal. */
final class TtyOptions {
    @Option(
            names = {"-t", "--tty"},
            description = "Give the command a terminal. Default: if input and output are one.")
    boolean wanted;

    @Option(
            names = {"-T", "--no-tty"},
            description = "Give it none.")
    boolean refused;

    /** Returns the command's exit status. */
    int run(ApiClient api, String path) {
        boolean atTerminal = Optional.ofNullable(System.console())
                .filter(it -> it.isTerminal())
                .isPresent();
        return ExecConnection.run(api, path, !refused && (wanted || atTerminal));
    }
}
