package dev.caravan.agent.report;

import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.json.Json;
import dev.caravan.model.text.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The event trimmer keeps a task's events within a size. The oldest go first, and the task's reason stays. */
public final class EventTrimmer {
    private static final int MOST_EVENTS = 16;
    private static final int LONGEST_MESSAGE = 1000;
    private static final int LONGEST_DETAIL = 200;
    private static final int SHORTEST_TEXT = 16;

    /** These events say what was done about a task, and not why. */
    private static final Set<String> ROUTINE = Set.of(
            "Received",
            "Task Setup",
            "Downloading Artifacts",
            "Driver",
            "Started",
            "Signaling",
            "Restarting",
            "Not Restarting",
            "Waiting for shutdown delay",
            "Sibling Task Failed",
            "Leader Task Dead",
            "Main Tasks Dead",
            "Killing",
            "Killed");

    private EventTrimmer() {}

    public static List<TaskEvent> added(List<TaskEvent> events, TaskEvent event) {
        var all = new ArrayList<>(events);
        all.add(withTexts(event, LONGEST_MESSAGE));
        while (all.size() > MOST_EVENTS) {
            dropOldest(all);
        }
        return List.copyOf(all);
    }

    /**
     * Returns events whose JSON has at most so many bytes. The reason and the last event stay however small that is,
     * with their texts cut.
     */
    public static List<TaskEvent> within(List<TaskEvent> events, int bytes) {
        var kept = new ArrayList<>(events);
        int size = Json.bytes(kept).length;
        while (size > bytes && kept.size() > (reason(kept) == kept.size() - 1 ? 1 : 2)) {
            size -= Json.bytes(dropOldest(kept)).length + 1;
        }
        for (int most = LONGEST_MESSAGE; size > bytes && most > SHORTEST_TEXT; size = Json.bytes(kept).length) {
            int shorter = most * 3 / 4;
            kept.replaceAll(event -> withTexts(event, shorter));
            most = shorter;
        }
        return List.copyOf(kept);
    }

    /** Texts quote programs and users, and PostgreSQL refuses a NUL. */
    static String storable(String text, int most) {
        return Texts.wellFormed(Texts.cut(text, most)).replace('\0', ' ');
    }

    private static TaskEvent dropOldest(List<TaskEvent> events) {
        return events.remove(reason(events) == 0 ? 1 : 0);
    }

    /** The reason is what failed the task, or else the newest event that is not routine. */
    private static int reason(List<TaskEvent> events) {
        int newest = -1;
        for (int at = events.size() - 1; at >= 0; at--) {
            if (!ROUTINE.contains(events.get(at).type())) {
                if (events.get(at).failsTask()) {
                    return at;
                }
                newest = Math.max(newest, at);
            }
        }
        return newest < 0 ? events.size() - 1 : newest;
    }

    private static TaskEvent withTexts(TaskEvent event, int most) {
        var details = new HashMap<>(event.details());
        details.replaceAll((_, value) -> storable(value, Math.min(most, LONGEST_DETAIL)));
        return event.withDisplayMessage(storable(event.displayMessage(), most)).withDetails(Map.copyOf(details));
    }
}
