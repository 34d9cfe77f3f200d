package dev.caravan.agent.docker;

import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.files.ConfinedFolder;
import dev.caravan.agent.files.TaskFolder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** This class gets tasks their images, and removes them when they are no longer used. */
final class Images {
    private static final Duration FIRST_REPORT = Duration.ofSeconds(5);
    private static final Pattern LOADED = Pattern.compile("Loaded image(?: ID)?: (\\S+)");

    private final EngineClient engine;
    private final DockerSettings settings;
    private final CredentialFinder keychain;
    private final OwnImages own;
    private final PrivateImages privateImages;
    private final ImagePulls pulls;

    /** @param folder for the notes of which images are ours */
    Images(EngineClient engine, DockerSettings settings, Path folder) throws IOException {
        this.engine = engine;
        this.settings = settings;
        keychain = new CredentialFinder(settings.auth());
        own = new OwnImages(engine, folder);
        privateImages = new PrivateImages(folder.resolve("private"));
        pulls = new ImagePulls(engine, own, settings.pullActivityTimeout(), FIRST_REPORT);
    }

    /** Pulls an image that is missing, forced, tagged {@code latest}, or private to other namespaces. */
    void pull(ImageRequest wanted, String namespace, Consumer<String> progress)
            throws StartFailure, InterruptedException {
        ImageName image = wanted.image();
        Optional<String> copy;
        try {
            copy = own.want(image.reference());
        } catch (IOException e) {
            throw StartFailure.retryable("Docker at " + engine + " cannot look for " + image + ": " + e.getMessage());
        }
        boolean present =
                copy.filter(id -> privateImages.isOpenTo(id, namespace)).isPresent();
        if (present && !wanted.force() && !image.isLatest()) {
            return;
        }
        progress.accept("Downloading image " + image);
        try {
            Set<String> before = wanted.credentials().isEmpty() ? Set.of() : own.allIds();
            download(wanted, progress);
            String id = own.idOf(image.reference()).orElseThrow(() -> new IOException("it is gone again"));
            if (wanted.credentials().isEmpty()) {
                privateImages.forget(id);
            } else if (!before.contains(id) || privateImages.isPrivate(id)) {
                privateImages.grant(id, namespace);
            }
        } catch (IOException e) {
            String failure = "Failed to pull " + image + ": " + e.getMessage();
            if (copy.isPresent() && !present) {
                failure += " (this node's copy is another namespace's, so the task needs credentials of its own)";
            }
            if (!present || wanted.force()) {
                throw StartFailure.retryable(failure);
            }
            progress.accept(failure + "; using the copy on this node");
        }
    }

    /** Loads an image from an archive among the task's files. */
    void load(ImageRequest wanted, String namespace, TaskFolder folder, Consumer<String> progress) throws StartFailure {
        String file = "local/" + wanted.archive();
        var loaded = new ArrayList<String>();
        progress.accept("Loading image " + wanted.image() + " from " + file);
        try (var archive = new ConfinedFolder(folder.allocation()).read(folder.task() + "/" + file)) {
            own.want(wanted.image().reference());
            Map<String, String> before = own.idsByName();
            own.fetch(wanted.image().reference(), () -> {
                try {
                    EngineClient.follow(
                            engine.upload("/images/load?quiet=1", archive, wanted.timeout()),
                            message ->
                                    loaded.add(message.path("stream").asText().strip()));
                } finally {
                    keepPrivate(loaded, before, namespace);
                }
            });
        } catch (NoSuchFileException e) {
            throw StartFailure.permanent("config load names " + file + ", which does not exist");
        } catch (IOException e) {
            throw StartFailure.retryable(
                    "Failed to load " + file + ": " + e.getMessage() + (loaded.isEmpty() ? "" : " " + loaded));
        }
    }

    /** An archive may hold any number of images, under any names, and the engine tells of each. */
    private void keepPrivate(List<String> messages, Map<String, String> before, String namespace) throws IOException {
        for (MatchResult loaded :
                LOADED.matcher(String.join("\n", messages)).results().toList()) {
            Optional<String> id = own.idOf(loaded.group(1));
            if (id.isPresent()
                    && (!id.get().equals(before.get(loaded.group(1))) || privateImages.isPrivate(id.get()))) {
                privateImages.grant(id.get(), namespace);
            }
        }
    }

    void collect() throws IOException {
        for (String id : privateImages.ids()) {
            if (own.idOf(id).isEmpty()) {
                privateImages.forget(id);
            }
        }
        if (settings.imageDelay().isPresent()) {
            own.collect(settings.imageDelay().get(), new ImageName(settings.infraImage()).reference());
        }
    }

    private void download(ImageRequest wanted, Consumer<String> progress) throws IOException, InterruptedException {
        RegistryCredentials credentials = credentials(wanted, progress);
        try {
            pulls.pull(wanted.image(), credentials, wanted.timeout(), progress);
        } catch (IOException e) {
            // Engines pass a registry's refusal on as text, under any status.
            boolean refused =
                    String.valueOf(e.getMessage()).matches("(?is).*(unauthorized|denied|authenticat|authoriz).*");
            if (!refused || !wanted.softFail() || credentials.isEmpty()) {
                throw e;
            }
            progress.accept("The credentials were refused; trying without: " + e.getMessage());
            pulls.pull(wanted.image(), RegistryCredentials.NONE, wanted.timeout(), progress);
        }
    }

    private RegistryCredentials credentials(ImageRequest wanted, Consumer<String> progress)
            throws IOException, InterruptedException {
        try {
            return wanted.credentials().isEmpty() ? keychain.find(wanted.image()) : wanted.credentials();
        } catch (IOException e) {
            String why = "no credentials for " + wanted.image().registry() + ": " + e.getMessage();
            if (!wanted.softFail()) {
                throw new IOException(why + " (auth_soft_fail would go on without)", e);
            }
            progress.accept("Going on with " + why);
            return RegistryCredentials.NONE;
        }
    }
}
