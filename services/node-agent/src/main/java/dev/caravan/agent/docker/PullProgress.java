package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Pull progress sums up the engine's messages about the layers of one pull. */
final class PullProgress {
    private record Layer(long received, long size, boolean complete) {}

    private static final Layer UNSEEN = new Layer(0, 0, false);

    private final Map<String, Layer> layers = new HashMap<>();

    synchronized void note(JsonNode message) {
        String id = message.path("id").asText();
        Layer was = layers.getOrDefault(id, UNSEEN);
        JsonNode detail = message.path("progressDetail");
        switch (message.path("status").asText()) {
            case "Pulling fs layer", "Waiting" -> layers.put(id, was);
            case "Downloading" -> {
                long received = detail.path("current").asLong();
                layers.put(
                        id,
                        new Layer(
                                received,
                                Math.max(received, detail.path("total").asLong()),
                                false));
            }
            case "Download complete" ->
                layers.computeIfPresent(id, (_, it) -> new Layer(it.size(), it.size(), it.complete()));
            case "Pull complete", "Already exists" -> layers.put(id, new Layer(was.size(), was.size(), true));
            default -> {}
        }
    }

    synchronized boolean hasLayers() {
        return !layers.isEmpty();
    }

    /** A layer's size is known only once its turn has come, so the whole can still grow. */
    synchronized String describe() {
        if (layers.isEmpty()) {
            return "waiting for the registry";
        }
        return String.format(
                Locale.ROOT,
                "%d of %d layers, %.1f of %.1f MB",
                layers.values().stream().filter(Layer::complete).count(),
                layers.size(),
                layers.values().stream().mapToLong(Layer::received).sum() / 1e6,
                layers.values().stream().mapToLong(Layer::size).sum() / 1e6);
    }
}
