package dev.caravan.cli;

import dev.caravan.cli.acl.AclCommand;
import dev.caravan.cli.alloc.ActionCommand;
import dev.caravan.cli.alloc.ExecCommand;
import dev.caravan.cli.alloc.FsCommand;
import dev.caravan.cli.alloc.RestartCommand;
import dev.caravan.cli.alloc.SignalCommand;
import dev.caravan.cli.audit.AuditCommand;
import dev.caravan.cli.deployment.DeploymentCommand;
import dev.caravan.cli.dev.ClusterCommand;
import dev.caravan.cli.dev.DevCommand;
import dev.caravan.cli.events.EventsCommand;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.help.HelpExamples;
import dev.caravan.cli.jobfile.ValidateCommand;
import dev.caravan.cli.leftovers.LeftoversCommand;
import dev.caravan.cli.logs.LogsCommand;
import dev.caravan.cli.node.DrainCommand;
import dev.caravan.cli.node.NodeCommand;
import dev.caravan.cli.plan.PlanCommand;
import dev.caravan.cli.run.DispatchCommand;
import dev.caravan.cli.run.RunCommand;
import dev.caravan.cli.run.ScaleCommand;
import dev.caravan.cli.setup.SetupCommand;
import dev.caravan.cli.status.StatusCommand;
import dev.caravan.cli.stop.StopCommand;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.cli.variables.VarCommand;
import dev.caravan.cli.why.WhyCommand;
import dev.caravan.jobspec.InvalidJob;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ScopeType;

/**
 * This is the entry point of the {@code caravan} command. {@code serve}, {@code build} and {@code test} belong to the
 * launcher script, which starts this.
 */
@Command(
        name = "caravan",
        description = "Runs Nomad job files and keeps Consul truthful about them.",
        footerHeading = "Further commands:%n",
        footer = {
            "  serve SERVICE [FILE]  Run one service in the foreground, with the settings in FILE.",
            "  build                 In a checkout: build everything.",
            "  test [ARGS]           In a checkout: run the tests. The arguments go to Maven."
        },
        // Exit status 2 is an answer of run and plan, so a mistyped option must not give it.
        exitCodeOnInvalidInput = Caravan.USAGE)
public final class Caravan {
    static final int USAGE = 64;

    private static final List<Class<?>> COMMANDS = List.of(
            DevCommand.class,
            RunCommand.class,
            PlanCommand.class,
            ValidateCommand.class,
            StatusCommand.class,
            LogsCommand.class,
            WhyCommand.class,
            StopCommand.class,
            ScaleCommand.class,
            DispatchCommand.class,
            DeploymentCommand.class,
            NodeCommand.class,
            EventsCommand.class,
            ExecCommand.class,
            FsCommand.class,
            SignalCommand.class,
            RestartCommand.class,
            ActionCommand.class,
            VarCommand.class,
            DrainCommand.class,
            AclCommand.class,
            AuditCommand.class,
            SetupCommand.class,
            LeftoversCommand.class,
            ClusterCommand.class,
            CompletionCommand.class);

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(run(args));
    }

    static int run(String... args) {
        String name = args.length == 0 ? "" : args[0];
        List<String> rest = Stream.of(args).skip(1).toList();
        // JDK 25 cannot cache picocli's old class files, and loading them takes as long as validating a job.
        if (name.equals("validate") && !rest.isEmpty() && rest.stream().noneMatch(word -> word.startsWith("-"))) {
            return ValidateCommand.of(rest).call();
        }
        return commandLine(name).execute(args);
    }

    /** Only the command that is named is set up, if there is one, since each costs time at the start. */
    public static CommandLine commandLine(String name) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(name))
                .toList();
        var line = new CommandLine(new Caravan());
        for (Class<?> command : named.isEmpty() ? COMMANDS : named) {
            var subcommand = new CommandLine(command);
            subcommand.getCommandSpec().exitCodeOnInvalidInput(USAGE);
            subcommand
                    .getSubcommands()
                    .values()
                    .forEach(it -> it.getCommandSpec().exitCodeOnInvalidInput(USAGE));
            subcommand.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_FOOTER, HelpExamples::afterFooter);
            line.addSubcommand(subcommand);
        }
        return line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((exception, _, _) -> explain(exception));
    }

    private static int explain(Exception exception) throws Exception {
        Terminal terminal = Terminal.system();
        switch (exception) {
            case CommandFailure failure ->
                terminal.err().println(terminal.paint(Style.PLAIN, "caravan: " + failure.getMessage()));
            case InvalidJob invalid -> invalid.problems().forEach(terminal::problem);
            default -> throw exception;
        }
        return 1;
    }
}
