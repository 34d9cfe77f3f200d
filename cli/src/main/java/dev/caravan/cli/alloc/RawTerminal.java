package dev.caravan.cli.alloc;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A raw terminal passes the user's keys on to a remote command. Java cannot set one up, so {@code stty} does. */
final class RawTerminal implements AutoCloseable {
    private final Optional<String> before = stty("-g");

    RawTerminal() {
        if (before.isPresent()) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::close));
            stty("raw", "-echo");
        }
    }

    /** Returns the size as the API's {@code tty_size}, or empty if the input is no terminal. */
    Optional<Map<String, Integer>> size() {
        return before.flatMap(_ -> stty("size"))
                .filter(text -> text.matches("[1-9]\\d{0,4} [1-9]\\d{0,4}"))
                .map(text -> text.split(" ", 2))
                .map(parts -> Map.of("height", Integer.parseInt(parts[0]), "width", Integer.parseInt(parts[1])));
    }

    @Override
    public void close() {
        before.ifPresent(settings -> stty(settings));
    }

    private static Optional<String> stty(String... words) {
        var command = new ArrayList<>(List.of("stty"));
        command.addAll(List.of(words));
        try {
            Process stty = new ProcessBuilder(command)
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String answer = new String(stty.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            return stty.onExit().join().exitValue() == 0 ? Optional.of(answer) : Optional.empty();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
