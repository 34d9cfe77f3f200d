package dev.caravan.hcl.go;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** This reader builds a language's values from YAML events, so that its own limits bound nesting and aliases. */
public abstract class AbstractYamlReader<V> {
    private static final Set<String> TRUE =
            Set.of("true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON");
    private static final Set<String> FALSE =
            Set.of("false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF");
    private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");

    private final Map<String, V> anchors = new HashMap<>();
    private final Iterator<Event> events;

    protected AbstractYamlReader(String text) {
        events = new Parse(LoadSettings.builder().build()).parseString(text).iterator();
    }

    /** Returns what a scalar without quotes means in YAML 1.1, if it is true or false. */
    public static Optional<Boolean> truth(String plain) {
        return TRUE.contains(plain) || FALSE.contains(plain) ? Optional.of(TRUE.contains(plain)) : Optional.empty();
    }

    public static boolean isNull(String plain) {
        return NULL.contains(plain);
    }

    /** This is called before each node is read. It must throw where that is too deep. */
    protected abstract void enter(int depth);

    /** @param plain false if quotes or a tag say that it is a string */
    protected abstract V scalar(String text, boolean plain);

    protected abstract V list(List<V> items);

    protected abstract V map(Map<String, V> entries);

    /** @param written the key's text, if it is a scalar */
    protected abstract String key(V key, @Nullable String written);

    /** Adds to a map the entries that it lacks, from the value of its key {@code <<}. */
    protected abstract void merge(V from, Map<String, V> into);

    /** This is called for a value that an alias uses once more. */
    protected void reuse(V value) {}

    /**
     * Returns the next document, or empty once there are no more.
     *
     * @throws Malformed whose reason never quotes the text, which may be secret
     */
    public final Optional<V> nextDocument() {
        try {
            while (events.hasNext()) {
                if (events.next().getEventId() == Event.ID.DocumentStart) {
                    return Optional.of(node(events.next(), 0));
                }
            }
            return Optional.empty();
        } catch (MarkedYamlEngineException e) {
            throw new MalformedTextException("this is not YAML"
                    + e.getProblemMark()
                            .map(mark -> " at its line " + (mark.getLine() + 1))
                            .orElse(""));
        } catch (YamlEngineException | IllegalArgumentException | IndexOutOfBoundsException _) {
            throw new MalformedTextException("this is not YAML");
        }
    }

    private V node(Event event, int depth) {
        enter(depth);
        if (event instanceof AliasEvent alias) {
            V value = anchors.get(alias.getAlias().getValue());
            if (value == null) {
                throw new MalformedTextException("this is not YAML: an alias names no finished anchor");
            }
            reuse(value);
            return value;
        }
        V value = event instanceof ScalarEvent scalar
                ? scalar(
                        scalar.getValue(),
                        scalar.getTag().map(tag -> !tag.endsWith(":str")).orElse(scalar.isPlain()))
                : event.getEventId() == Event.ID.SequenceStart ? sequence(depth) : mapping(depth);
        ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), value));
        return value;
    }

    private V sequence(int depth) {
        var items = new ArrayList<V>();
        for (Event event = events.next(); event.getEventId() != Event.ID.SequenceEnd; event = events.next()) {
            items.add(node(event, depth + 1));
        }
        return list(items);
    }

    private V mapping(int depth) {
        var entries = new HashMap<String, V>();
        for (Event event = events.next(); event.getEventId() != Event.ID.MappingEnd; event = events.next()) {
            String key = key(node(event, depth + 1), event instanceof ScalarEvent scalar ? scalar.getValue() : null);
            V value = node(events.next(), depth + 1);
            if (key.equals("<<")) {
                merge(value, entries);
            } else {
                entries.put(key, value);
            }
        }
        return map(entries);
    }
}
