package dev.caravan.template.query;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The render inputs are all that one rendering can see.
 *
 * @param seed what the random functions draw from; keep it secret, and keep it, so that their results stay the same
 */
public record RenderInputs(Map<TemplateQuery, QueryAnswer> answers, Environment environment, Instant now, String seed) {
    /** The environment has the task's variables and its node's attributes. */
    public interface Environment {
        Optional<String> lookup(String name);
    }

    @Override
    public String toString() {
        return "Snapshot[" + now + "]";
    }
}
