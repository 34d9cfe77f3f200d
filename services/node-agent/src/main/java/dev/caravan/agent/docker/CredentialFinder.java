package dev.caravan.agent.docker;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.json.Json;
import dev.caravan.model.text.Texts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The credential finder looks up the operator's registry credentials. They are looked up for each pull, since many last
 * only hours. No error quotes one.
 */
record CredentialFinder(DockerSettings.Auth settings) {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final int LONGEST_ANSWER = 1 << 20;
    private static final int LONGEST_COMPLAINT = 200;
    /** The name under which {@code docker login} files Docker Hub. */
    private static final String HUB_SERVER = "https://index.docker.io/v1/";

    RegistryCredentials find(ImageName image) throws IOException, InterruptedException {
        String registry = image.registry();
        RegistryCredentials found =
                settings.config().isPresent() ? inFile(settings.config().get(), registry) : RegistryCredentials.NONE;
        return found.isEmpty() && settings.helper().isPresent()
                ? ask(settings.helper().get(), registry)
                : found;
    }

    /** In Docker's order: the registry's own helper, the general one, and what the file itself holds. */
    private static RegistryCredentials inFile(Path file, String registry) throws IOException, InterruptedException {
        if (!Files.isReadable(file)) {
            throw new IOException("caravan.node.docker.auth.config names " + file + ", which cannot be read");
        }
        JsonNode config = parse(Files.readAllBytes(file), file.toString());
        String helper = entry(config.path("credHelpers"), registry)
                .orElse(config.path("credsStore"))
                .asText();
        RegistryCredentials found = helper.isEmpty() ? RegistryCredentials.NONE : ask(helper, registry);
        Optional<JsonNode> stored = entry(config.path("auths"), registry);
        return found.isEmpty() && stored.isPresent() ? decode(stored.get(), file, registry) : found;
    }

    private static Optional<JsonNode> entry(JsonNode byAddress, String registry) {
        return Optional.ofNullable(byAddress.get(registry))
                .or(() -> byAddress
                        .propertyStream()
                        .filter(each -> ImageName.hostOf(each.getKey()).equals(registry))
                        .map(Map.Entry::getValue)
                        .findFirst());
    }

    private static RegistryCredentials decode(JsonNode stored, Path file, String registry) throws IOException {
        String[] pair = {
            stored.path("username").asText(), stored.path("password").asText()
        };
        String packed = stored.path("auth").asText();
        if (!packed.isEmpty()) {
            try {
                pair = new String(Base64.getMimeDecoder().decode(packed), StandardCharsets.UTF_8).split(":", 2);
            } catch (IllegalArgumentException e) {
                pair = new String[0];
            }
        }
        if (pair.length != 2) {
            throw new IOException(file + ": the auth of " + registry + " is not user:password in base64");
        }
        return new RegistryCredentials(
                pair[0], pair[1], stored.path("identitytoken").asText(), "", server(registry));
    }

    /** @param helper the end of a {@code docker-credential-} program's name, or the whole path of such a program */
    private static RegistryCredentials ask(String helper, String registry) throws IOException, InterruptedException {
        String program = helper.startsWith("/") ? helper : "docker-credential-" + helper;
        Process process = new ProcessBuilder(program, "get").start();
        try {
            FutureTask<byte[]> output =
                    inBackground(() -> process.getInputStream().readNBytes(LONGEST_ANSWER));
            FutureTask<byte[]> errors =
                    inBackground(() -> process.getErrorStream().readNBytes(LONGEST_ANSWER));
            try (var input = process.getOutputStream()) {
                input.write(server(registry).getBytes(StandardCharsets.UTF_8));
            } catch (IOException answeredWithoutReading) {
                // Its status tells the rest.
            }
            byte[] answer = output.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            if (process.onExit().get(TIMEOUT.toSeconds(), TimeUnit.SECONDS).exitValue() == 0) {
                return read(parse(answer, "the answer of " + program), registry);
            }
            String said = new String(answer, StandardCharsets.UTF_8);
            if (said.contains("credentials not found")) {
                return RegistryCredentials.NONE;
            }
            // By the protocol a complaint comes on stdout, but a script can fail after it has printed a secret there.
            boolean quotable = !said.isBlank() && !said.contains("{");
            String why =
                    (quotable ? said : new String(errors.get(1, TimeUnit.SECONDS), StandardCharsets.UTF_8)).strip();
            throw new IOException(program + " failed with status " + process.exitValue()
                    + (why.isEmpty() ? "" : ": " + Texts.cut(why, LONGEST_COMPLAINT)));
        } catch (TimeoutException | ExecutionException e) {
            throw new IOException(program + " did not answer", e);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private static RegistryCredentials read(JsonNode answer, String registry) {
        String username = answer.path("Username").asText();
        String secret = answer.path("Secret").asText();
        return username.equals("<token>")
                ? new RegistryCredentials("", "", secret, "", server(registry))
                : new RegistryCredentials(username, secret, "", "", server(registry));
    }

    private static FutureTask<byte[]> inBackground(Callable<byte[]> work) {
        var task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    private static JsonNode parse(byte[] json, String what) throws IOException {
        try {
            return Json.MAPPER.readTree(json);
        } catch (JacksonException e) {
            // The parser's own message would quote the text.
            throw new IOException(what + " is not JSON"
                    + (e.getLocation() == null
                            ? ""
                            : ", at line " + e.getLocation().getLineNr()));
        }
    }

    private static String server(String registry) {
        return registry.equals(ImageName.HUB) ? HUB_SERVER : registry;
    }
}
