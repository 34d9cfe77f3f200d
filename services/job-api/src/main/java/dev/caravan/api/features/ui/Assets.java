package dev.caravan.api.features.ui;

import dev.caravan.model.json.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * This class reads the UI's files from the class path. Only what was found is remembered, so requests cannot fill the
 * memory.
 */
public final class Assets {
    private static final Pattern NAME = Pattern.compile("(?:[a-z0-9-]+/)*[a-z0-9-]+\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html;charset=UTF-8",
            "css", "text/css;charset=UTF-8",
            "js", "text/javascript;charset=UTF-8",
            "svg", "image/svg+xml");

    /** @param tag its HTTP entity tag */
    public record Asset(String type, String text, String tag) {}

    private final Map<String, Asset> found = new ConcurrentHashMap<>();

    public Optional<Asset> find(String name) {
        Matcher parts = NAME.matcher(name);
        return name.length() < 200 && parts.matches()
                ? Optional.ofNullable(found.computeIfAbsent(
                        name, _ -> read(name, Objects.requireNonNull(TYPES.get(parts.group(1))))))
                : Optional.empty();
    }

    private static @Nullable Asset read(String name, String type) {
        try (InputStream in = Assets.class.getResourceAsStream("/ui/" + name)) {
            if (in == null) {
                return null;
            }
            byte[] bytes = in.readAllBytes();
            return new Asset(type, new String(bytes, StandardCharsets.UTF_8), '"' + Digest.of(bytes) + '"');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
