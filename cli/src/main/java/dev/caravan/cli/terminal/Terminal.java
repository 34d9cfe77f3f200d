package dev.caravan.cli.terminal;

import dev.caravan.model.json.Json;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The terminal is where a command writes. It is UTF-8 whatever the locale, as job files are. */
public record Terminal(PrintWriter out, PrintWriter err, boolean coloured) {
    /**
     * This is the exit status once nobody reads the output, as after {@code head}: a shell shows the same for SIGPIPE.
     */
    public static final int READER_GONE = 141;

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n]]");

    public static Terminal system() {
        return new Terminal(writer(FileDescriptor.out), writer(FileDescriptor.err), wantsColour(System.getenv()));
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(new FileOutputStream(descriptor), true, StandardCharsets.UTF_8);
    }

    private static boolean wantsColour(Map<String, String> environment) {
        if (!environment.getOrDefault("NO_COLOR", "").isEmpty()) {
            return false;
        }
        if (!Set.of("", "0").contains(environment.getOrDefault("CLICOLOR_FORCE", ""))) {
            return true;
        }
        Optional<Console> console = Optional.ofNullable(System.console());
        return console.filter(Console::isTerminal).isPresent() && !"dumb".equals(environment.get("TERM"));
    }

    /** Text from a server or a task may hold control characters, which must not reach the terminal. */
    public String paint(Style style, String text) {
        String safe = CONTROL.matcher(text).replaceAll(" ");
        return coloured && style != Style.PLAIN ? "\033[" + style.code + "m" + safe + "\033[0m" : safe;
    }

    public void line(String text) {
        line(Style.PLAIN, text);
    }

    public void line(Style style, String text) {
        out.println(paint(style, text));
    }

    public void heading(String text) {
        out.println();
        line(Style.STRONG, text);
    }

    public void warning(String text) {
        err.println(paint(Style.NOTE, "warning: " + text));
    }

    /** Shows a compiler-style error, with its first line and its mark in colour. */
    public void problem(String text) {
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            err.println(paint(i == 0 || lines.get(i).endsWith("^") ? Style.BAD : Style.PLAIN, lines.get(i)));
        }
        err.println();
    }

    public void json(Object value) {
        out.println(Json.MAPPER.valueToTree(value).toPrettyString());
    }
}
