package dev.caravan.agent.artifacts;

import dev.caravan.agent.files.Unpacker;
import java.time.Duration;

/**
 * The artifact limits say what one artifact may cost a node.
 *
 * @param timeout for one try at a download or a clone
 * @param firstPause before the second try, and twice that before the third
 */
public record ArtifactLimits(long downloadBytes, Unpacker.Limits unpacked, Duration timeout, Duration firstPause) {}
