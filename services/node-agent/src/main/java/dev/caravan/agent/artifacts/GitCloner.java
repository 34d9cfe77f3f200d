package dev.caravan.agent.artifacts;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A git cloner clones a repository with the machine's {@code git}. Credentials travel in its environment, so that they
 * are neither in a process list nor in the clone.
 *
 * @param work a folder that only the agent can read
 */
record GitCloner(ArtifactSource source, Map<String, String> headers, boolean insecure, long mostBytes, Path work) {
    private static final Duration MEASURE_AGAIN = Duration.ofSeconds(1);
    private static final String INHERITED = "(?i)PATH|HOME|SSH_AUTH_SOCK|GIT_SSL_.*|SSL_CERT_.*|(https?|all|no)_proxy";

    void cloneTo(Path tree) throws IOException, InterruptedException {
        String ref = source.option("ref").orElse("");
        String depth = source.option("depth").orElse("0");
        if (ref.startsWith("-") || !depth.matches("\\d{1,9}")) {
            throw ArtifactFailure.permanent("ref must name a branch, a tag or a commit, and depth must be a number");
        }
        String url = source.url().toString();
        String at = tree.toString();
        List<String> shallow = Integer.parseInt(depth) > 0 ? List.of("--depth=" + depth) : List.of();
        if (ref.isEmpty()) {
            run(List.of("clone", "-q"), shallow, List.of("--", url, at));
        } else if (shallow.isEmpty()) {
            run(List.of("clone", "-q", "--no-checkout", "--", url, at));
            run(List.of("-C", at, "checkout", "-q", ref, "--"));
        } else {
            run(List.of("clone", "-q", "--branch=" + ref), shallow, List.of("--", url, at));
        }
        if (Files.exists(tree.resolve(".gitmodules"))) {
            run(List.of("-C", at, "submodule", "update", "-q", "--init", "--recursive"), shallow);
        }
    }

    @SafeVarargs
    private void run(List<String>... parts) throws IOException, InterruptedException {
        var words = new ArrayList<>(List.of("git"));
        for (List<String> part : parts) {
            words.addAll(part);
        }
        Path log = work.resolve("git.log");
        var builder = new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> !name.matches(INHERITED));
        builder.environment().putAll(environment());
        Process git = start(builder);
        try {
            git.getOutputStream().close();
            for (boolean done = false; !done; ) {
                done = git.waitFor(MEASURE_AGAIN);
                if (size() > mostBytes) {
                    throw HttpFetcher.tooLarge(mostBytes);
                }
            }
        } finally {
            git.descendants().forEach(ProcessHandle::destroyForcibly);
            git.destroyForcibly();
        }
        if (git.exitValue() != 0) {
            try (var in = Files.newInputStream(log)) {
                String said = new String(in.readNBytes(600), StandardCharsets.UTF_8);
                throw new IOException("git said: " + said.strip().replaceAll("\\s+", " "));
            }
        }
    }

    private static Process start(ProcessBuilder builder) throws ArtifactFailure {
        try {
            return builder.start();
        } catch (IOException e) {
            throw ArtifactFailure.permanent("this node cannot run git: " + e.getMessage());
        }
    }

    private Map<String, String> environment() throws IOException {
        var variables = new HashMap<String, String>();
        // A submodule could otherwise name a repository on this machine, or a command.
        variables.put("GIT_ALLOW_PROTOCOL", "http:https:ssh:git");
        variables.put("GIT_TERMINAL_PROMPT", "0");
        variables.put("GIT_SSH_COMMAND", "ssh -o BatchMode=yes");
        Optional<String> key = source.option("sshkey");
        if (key.isPresent()) {
            variables.put("CARAVAN_KEY", saveKey(key.get()).toString());
            variables.put("GIT_SSH_COMMAND", "ssh -o BatchMode=yes -o IdentitiesOnly=yes -i \"$CARAVAN_KEY\"");
        }
        if (insecure) {
            variables.put("GIT_SSL_NO_VERIFY", "1");
        }
        String setting =
                "http." + source.url().getScheme() + "://" + source.url().getRawAuthority() + "/.extraHeader";
        int count = 0;
        for (var header : headers.entrySet()) {
            String line = header.getKey() + ": " + header.getValue();
            if (line.chars().anyMatch(Character::isISOControl)) {
                throw ArtifactFailure.permanent("the header \"" + header.getKey() + "\" cannot be sent");
            }
            variables.put("GIT_CONFIG_KEY_" + count, setting);
            variables.put("GIT_CONFIG_VALUE_" + count++, line);
        }
        variables.put("GIT_CONFIG_COUNT", Integer.toString(count));
        return variables;
    }

    private Path saveKey(String encoded) throws IOException {
        try {
            Path file = Files.write(work.resolve("key"), Base64.getDecoder().decode(encoded.replaceAll("\\s", "")));
            return Files.setAttribute(file, "unix:mode", 0600);
        } catch (IllegalArgumentException e) {
            throw ArtifactFailure.permanent("sshkey must be a private key in Base64");
        }
    }

    private long size() throws IOException {
        var total = new AtomicLong();
        Files.walkFileTree(work, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                total.addAndGet(attributes.size());
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException renamedMeanwhile) {
                return FileVisitResult.CONTINUE;
            }
        });
        return total.get();
    }
}
