package dev.caravan.agent.files;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * This class looks up the machine's users and groups. It asks the system's own tools, so that those of a directory
 * service are found too.
 */
public final class SystemUsers {
    private SystemUsers() {}

    /** Returns the fields of an entry in {@code passwd} or {@code group}, or none if there is no such entry. */
    public static List<String> entry(String database, String name) throws IOException, InterruptedException {
        return ask(":", "getent", database, "--", name);
    }

    public static List<String> groupIds(String user) throws IOException, InterruptedException {
        return ask(" ", "id", "-G", "--", user);
    }

    private static List<String> ask(String separator, String... words) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(words)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String answer = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return process.waitFor() == 0 ? List.of(answer.strip().split(separator, -1)) : List.of();
    }
}
