package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.files.Disk;
import dev.caravan.model.format.Format;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Own images are those that this agent brought to the machine, and the only ones that it removes. Each is noted in a
 * file once it has come, so a kill at the wrong moment leaves an image too many and never takes one of the operator's.
 */
final class OwnImages {
    interface Fetch {
        void run() throws IOException;
    }

    @Format("docker-pulled-image")
    record Image(String reference, String id) {}

    private final EngineClient engine;
    private final Path folder;
    private final Map<Image, Instant> lastUse = new HashMap<>();

    OwnImages(EngineClient engine, Path folder) throws IOException {
        this.engine = engine;
        this.folder = Disk.folder(folder, 0700);
        for (Path note : Disk.list(folder, "*.json")) {
            try {
                lastUse.put(Json.MAPPER.readValue(note.toFile(), Image.class), Instant.now());
            } catch (IOException | RuntimeException unreadable) {
                Files.delete(note);
            }
        }
    }

    /** Keeps the image for now, and gives its id if it is there. */
    Optional<String> want(String reference) throws IOException {
        synchronized (this) {
            lastUse.replaceAll((image, used) -> image.reference().equals(reference) ? Instant.now() : used);
        }
        return idOf(reference);
    }

    /** Fetches an image. It stays the operator's if its name or its content was here before and was not ours. */
    void fetch(String reference, Fetch fetch) throws IOException {
        Optional<String> named = idOf(reference);
        Set<String> before = allIds();
        fetch.run();
        String id = idOf(reference).orElseThrow(() -> new IOException("it did not bring the image " + reference));
        synchronized (this) {
            if (named.map(old -> lastUse.containsKey(new Image(reference, old))).orElse(true)
                    && (!before.contains(id)
                            || lastUse.keySet().stream().anyMatch(it -> it.id().equals(id)))) {
                var image = new Image(reference, id);
                Disk.replaceDurably(noteOf(image), Json.bytes(image));
                lastUse.put(image, Instant.now());
            }
        }
    }

    /** Removes those that no container, ours or not, has used for so long. */
    void collect(Duration delay, String spared) throws IOException {
        Set<Image> known;
        synchronized (this) {
            known = Set.copyOf(lastUse.keySet());
        }
        if (known.isEmpty()) {
            return;
        }
        Set<String> used = values(engine.call("GET", "/containers/json?all=1", null), "ImageID");
        for (Image image : known) {
            collect(image, delay, used.contains(image.id()) || image.reference().equals(spared));
        }
    }

    /** Under the lock, so that a task that wants the image comes wholly before or after. */
    private synchronized void collect(Image image, Duration delay, boolean inUse) throws IOException {
        if (inUse) {
            lastUse.put(image, Instant.now());
        } else if (!lastUse.getOrDefault(image, Instant.now()).plus(delay).isAfter(Instant.now()) && remove(image)) {
            Files.deleteIfExists(noteOf(image));
            lastUse.remove(image);
        }
    }

    /** Only our name for it goes, and the engine keeps an image that has another. False if it is needed after all. */
    private boolean remove(Image image) throws IOException {
        try {
            if (idOf(image.reference()).equals(Optional.of(image.id()))) {
                engine.call("DELETE", "/images/" + image.reference(), null);
            } else if (engine.call("GET", "/images/" + image.id() + "/json", null)
                    .path("RepoTags")
                    .isEmpty()) {
                engine.call("DELETE", "/images/" + image.id(), null);
            }
            return true;
        } catch (EngineClient.ErrorReply e) {
            return e.status == EngineClient.NOT_FOUND;
        }
    }

    Optional<String> idOf(String reference) throws IOException {
        return engine.find("/images/" + reference + "/json")
                .map(image -> image.path("Id").asText());
    }

    Set<String> allIds() throws IOException {
        return values(engine.call("GET", "/images/json", null), "Id");
    }

    /** Gives each image's id under each of its names, and under that id itself. */
    Map<String, String> idsByName() throws IOException {
        var ids = new HashMap<String, String>();
        for (JsonNode image : engine.call("GET", "/images/json", null)) {
            String id = image.path("Id").asText();
            ids.put(id, id);
            image.path("RepoTags").forEach(name -> ids.put(name.asText(), id));
        }
        return ids;
    }

    private Path noteOf(Image image) {
        return folder.resolve(
                Digest.of((image.reference() + " " + image.id()).getBytes(StandardCharsets.UTF_8)) + ".json");
    }

    private static Set<String> values(JsonNode list, String member) {
        return list.valueStream().map(each -> each.path(member).asText()).collect(Collectors.toSet());
    }
}
