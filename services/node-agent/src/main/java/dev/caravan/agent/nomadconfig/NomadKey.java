package dev.caravan.agent.nomadconfig;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A Nomad key is one value of a configuration file, as text. A list is joined by commas.
 *
 * @param path its blocks' names and labels, and its own name
 */
public record NomadKey(Path file, List<String> path, String value) {
    /** Whether it is a plain key of the top level or of {@code client} that holds what Nomad takes for not set. */
    boolean isUnset() {
        return (path.size() == 1 || (path.size() == 2 && path.getFirst().equals("client")))
                && Set.of("", "0", "false").contains(value);
    }

    String slashed() {
        return String.join("/", path);
    }

    /** The value is left out, since it may be a secret. */
    @Override
    public String toString() {
        return String.join(".", path);
    }
}
