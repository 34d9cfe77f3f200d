package dev.caravan.agent.node;

import dev.caravan.events.internal.ShutdownDrain;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * The shutdown settings say what the agent does when its host shuts down.
 *
 * @param file the one by which the host says so
 * @param timeout for the ordered stop of all tasks
 * @param drain the drain that comes first, if any
 */
public record ShutdownSettings(Path file, Duration timeout, Optional<ShutdownDrain.Terms> drain) {}
