package dev.caravan.agent.files;

import dev.caravan.model.json.Json;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stored value is what a JSON file of the agent turned out to hold: a value, nothing, or damage.
 *
 * @param damaged whether there was a value that is now lost, which calls for more care than one that never was
 */
public record Stored<T>(Optional<T> value, boolean damaged) {
    private static final System.Logger LOG = System.getLogger(Stored.class.getName());

    public static <T> Stored<T> read(Path file, Class<T> type) {
        return read(file, type, () -> {});
    }

    /**
     * A damaged file is logged and renamed to {@code NAME.damaged}. It reads as damaged until it is written again, so
     * an agent that dies before it has acted on the damage leaves that to the next.
     *
     * @param onDamage runs when the damage is first found
     */
    public static <T> Stored<T> read(Path file, Class<T> type, Runnable onDamage) {
        Path aside = asideOf(file);
        try {
            T value = Json.read(Files.readAllBytes(file), type);
            requireWhole(value);
            return new Stored<>(Optional.of(value), false);
        } catch (NoSuchFileException absent) {
            return new Stored<>(Optional.empty(), Files.exists(aside));
        } catch (IOException | ReflectiveOperationException | RuntimeException e) {
            // A parser's message may quote a token.
            String cause = e instanceof IOException ? e.toString() : "its content is damaged";
            try {
                Files.move(file, aside, StandardCopyOption.ATOMIC_MOVE);
                LOG.log(Level.WARNING, "{0} cannot be read, and is now {1}: {2}", file, aside.getFileName(), cause);
            } catch (IOException stuck) {
                LOG.log(Level.WARNING, "{0} can be neither read nor set aside: {1}; {2}", file, cause, stuck);
            }
            onDamage.run();
            return new Stored<>(Optional.empty(), true);
        }
    }

    /** Deletes a file, and any damaged one that was set aside for it. */
    public static void delete(Path file) throws IOException {
        Files.deleteIfExists(asideOf(file));
        Files.deleteIfExists(file);
    }

    private static Path asideOf(Path file) {
        return file.resolveSibling(file.getFileName() + ".damaged");
    }

    public boolean isAbsent() {
        return value.isEmpty() && !damaged;
    }

    /** Damage can leave valid JSON that lacks a member, which would otherwise fail far from here. */
    private static void requireWhole(@Nullable Object value) throws ReflectiveOperationException {
        switch (value) {
            case null -> throw new IllegalArgumentException("a member is missing");
            case Map<?, ?> map -> requireWhole(map.values());
            case Collection<?> items -> {
                for (Object item : items) {
                    requireWhole(item);
                }
            }
            case Record record -> {
                for (RecordComponent component : record.getClass().getRecordComponents()) {
                    if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                        component.getAccessor().setAccessible(true);
                        requireWhole(component.getAccessor().invoke(record));
                    }
                }
            }
            default -> {}
        }
    }
}
