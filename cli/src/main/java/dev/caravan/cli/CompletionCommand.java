package dev.caravan.cli;

import dev.caravan.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** {@code caravan completion} prints a shell's completion script. */
@Command(
        name = "completion",
        description = "Print a script that completes commands, options and files in a shell.",
        footer = "To use it, put this in ~/.bashrc, or with zsh in ~/.zshrc:%n  source <(caravan completion bash)")
public final class CompletionCommand implements Runnable {
    enum Shell {
        BASH,
        ZSH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final List<String> LAUNCHER_COMMANDS = List.of("serve", "build", "test");

    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    Shell shell = Shell.BASH;

    @Override
    public void run() {
        PrintWriter out = Terminal.system().out();
        out.print(script(shell));
        out.flush();
    }

    /** zsh runs the same script through its emulation of bash, which needs its own completion system to be up. */
    static String script(Shell shell) {
        CommandLine line = Caravan.commandLine("");
        LAUNCHER_COMMANDS.forEach(name -> line.addSubcommand(name, CommandSpec.create()));
        String start =
                shell == Shell.ZSH ? "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }\n" : "";
        return start + AutoComplete.bash("caravan", line);
    }
}
