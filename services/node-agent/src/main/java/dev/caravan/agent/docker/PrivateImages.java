package dev.caravan.agent.docker;

import dev.caravan.agent.files.Disk;
import dev.caravan.model.format.Format;
import dev.caravan.model.format.Since;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Private images came to this node with a job's own credentials or from its archive. Only that job's namespace may take
 * the node's copy on trust: another could otherwise read the image, or be given a forged one under a known name.
 */
final class PrivateImages {
    /** @param id the image's, which stays the same under any name */
    @Since(2)
    @Format("docker-private-image")
    record Trust(String id, Set<String> namespaces) {}

    private final Map<String, Trust> byId = new HashMap<>();
    private final Path folder;

    PrivateImages(Path folder) throws IOException {
        this.folder = Disk.folder(folder, 0700);
        for (Path note : Disk.list(folder, "*.json")) {
            String id = note.getFileName().toString().replace(".json", "");
            try {
                byId.put(id, Json.MAPPER.readValue(note.toFile(), Trust.class));
            } catch (IOException | RuntimeException unreadable) {
                byId.put(id, new Trust(id, Set.of()));
            }
        }
    }

    synchronized boolean isPrivate(String id) {
        return byId.containsKey(id);
    }

    synchronized boolean isOpenTo(String id, String namespace) {
        Trust trust = byId.get(id);
        return trust == null || trust.namespaces().contains(namespace);
    }

    synchronized void grant(String id, String namespace) throws IOException {
        var namespaces =
                new TreeSet<>(byId.getOrDefault(id, new Trust(id, Set.of())).namespaces());
        if (namespaces.add(namespace)) {
            var trust = new Trust(id, namespaces);
            byId.put(id, trust);
            Disk.replace(folder.resolve(id + ".json"), Json.bytes(trust));
        }
    }

    synchronized Set<String> ids() {
        return Set.copyOf(byId.keySet());
    }

    synchronized void forget(String id) throws IOException {
        Files.deleteIfExists(folder.resolve(id + ".json"));
        byId.remove(id);
    }
}
