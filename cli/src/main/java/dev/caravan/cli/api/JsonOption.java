package dev.caravan.cli.api;

import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.Terminal;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The {@code --json} option makes a command print the API's answer instead of its own text. */
public final class JsonOption {
    @Option(
            names = {"--json", "-json"},
            description = "Print the API's answer.")
    boolean json;

    public boolean isSet() {
        return json;
    }

    /** Prints the reply as JSON if the option is set, and otherwise hands it to {@code printText}. */
    public void printOr(HttpReply reply, Consumer<HttpReply> printText) {
        if (json) {
            Terminal.system().json(reply.json());
        } else {
            printText.accept(reply);
        }
    }
}
