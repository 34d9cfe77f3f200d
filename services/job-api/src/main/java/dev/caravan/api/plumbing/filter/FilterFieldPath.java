package dev.caravan.api.plumbing.filter;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.ledger.state.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A field path leads into an item, such as {@code Meta.rack} or {@code TaskStates["my-task"].Failed}. */
record FilterFieldPath(List<String> path) {
    /** An item, and the names that {@code any} and {@code all} have bound. */
    record Bindings(JsonNode item, Map<String, JsonNode> names) {
        Bindings with(String name, JsonNode value) {
            var more = new HashMap<>(names);
            more.put(name, value);
            return new Bindings(item, more);
        }
    }

    static FilterFieldPath parse(FilterTokens tokens) {
        FilterTokens.Token first = tokens.value("a field");
        var path = new ArrayList<String>();
        if (first.quoted()) {
            // A JSON pointer.
            Stream.of(first.text().replaceFirst("^/", "").split("/", -1))
                    .forEach(part -> path.add(part.replace("~1", "/").replace("~0", "~")));
            return new FilterFieldPath(path);
        }
        path.addAll(List.of(first.text().split("\\.", -1)));
        while (tokens.take("[")) {
            path.add(tokens.value("a key").text());
            tokens.expect("]");
            if (!tokens.peek(0).quoted() && tokens.peek(0).text().startsWith(".")) {
                path.addAll(List.of(tokens.value("a field").text().substring(1).split("\\.", -1)));
            }
        }
        return new FilterFieldPath(path);
    }

    /** A misspelt field is refused. Deeper down, a map may simply lack the key. */
    JsonNode in(Bindings bindings) {
        JsonNode found =
                bindings.names().getOrDefault(path.getFirst(), bindings.item().path(path.getFirst()));
        if (found.isMissingNode()) {
            throw Refusal.invalid("filter: there is no field \"%s\"; there are %s"
                    .formatted(
                            path.getFirst(),
                            bindings.item()
                                    .propertyStream()
                                    .map(Map.Entry::getKey)
                                    .collect(Collectors.joining(", "))));
        }
        for (String part : path.subList(1, path.size())) {
            found = found.isArray() && part.matches("\\d{1,9}") ? found.path(Integer.parseInt(part)) : found.path(part);
        }
        return found;
    }
}
