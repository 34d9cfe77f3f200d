package dev.caravan.api.features.services;

import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.json.Digest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An instance choice is the {@code choose} parameter: it picks instances by rendezvous hashing, so that a caller with
 * the same key keeps its own while others come and go.
 */
public record InstanceChoice(int count, String key) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})\\|(.+)");

    /** Gives nothing if the parameter is empty. */
    public static Optional<InstanceChoice> parse(String text) {
        if (text.isEmpty()) {
            return Optional.empty();
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw Refusal.invalid("choose: must have the form NUMBER|KEY");
        }
        return Optional.of(new InstanceChoice(Integer.parseInt(parts.group(1)), parts.group(2)));
    }

    public Stream<Instance> among(Stream<Instance> instances) {
        return instances
                .map(it -> Map.entry(Digest.ofValue(List.of(key, it.id())), it))
                .sorted(Map.Entry.comparingByKey())
                .limit(count)
                .map(Map.Entry::getValue);
    }
}
