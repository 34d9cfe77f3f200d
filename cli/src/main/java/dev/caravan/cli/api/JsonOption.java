package dev.caravan.cli.api;

import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.Terminal;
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

    public void printOr(HttpReply reply, Runnable printText) {
        if (json) {
            Terminal.system().json(reply.json());
        } else {
            printText.run();
        }
    }
}
