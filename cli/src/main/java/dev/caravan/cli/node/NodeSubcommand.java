package dev.caravan.cli.node;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.JsonOption;
import dev.caravan.cli.failure.CommandFailure;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A node subcommand is an action that is named after {@code caravan node}. */
abstract class NodeSubcommand extends ApiCommand implements Runnable {
    @Spec
    @Nullable
    CommandSpec spec;

    @Mixin
    JsonOption json = new JsonOption();

    abstract void run(ApiClient api);

    /** An {@code --address} before the action would be ignored, and so another cluster be changed. */
    @Override
    public final void run() {
        CommandSpec own = Objects.requireNonNull(spec);
        if (!own.parent().commandLine().getParseResult().matchedArgs().isEmpty()) {
            throw new CommandFailure("put all options and arguments after `node " + own.name() + "`.");
        }
        run(connect());
    }
}
