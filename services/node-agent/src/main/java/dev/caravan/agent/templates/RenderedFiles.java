package dev.caravan.agent.templates;

import dev.caravan.model.format.Format;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * This note says what each of a task's rendered files holds, and what it held when the task last took it in. A
 * {@code change_mode} is owed exactly while the two differ.
 *
 * @param seed feeds the random functions, and salts the digests
 * @param pages by the template's destination
 */
@Format("rendered-files")
record RenderedFiles(String seed, Map<String, FileState> pages) {
    /**
     * @param written the digest of the file; empty while it is being replaced, since a new agent cannot know how far that got
     * @param given the digest at the task's start or at the last delivery; empty before the first start
     * @param renderedAtMillis the time that the file's template saw
     */
    record FileState(String written, String given, long renderedAtMillis) {}

    private static final FileState BLANK = new FileState("", "", 0);
    private static final FileState UNKNOWN = new FileState("unknown", "unknown", 0);

    static RenderedFiles empty(String seed) {
        return new RenderedFiles(seed, Map.of());
    }

    /**
     * After the note was damaged, the files are there but no rendering matches them. So each is written again once its
     * data has come, and that change is owed. The file of a template with {@code once} stays as it is.
     */
    RenderedFiles withUnknown(List<String> destinations) {
        RenderedFiles all = this;
        for (String destination : destinations) {
            all = all.with(destination, UNKNOWN);
        }
        return all;
    }

    FileState stateOf(String destination) {
        return pages.getOrDefault(destination, BLANK);
    }

    boolean isOwed(String destination) {
        FileState state = stateOf(destination);
        return !state.written().isEmpty() && !state.written().equals(state.given());
    }

    /** Returns whether the template has ever been rendered whole. */
    boolean hasFile(String destination) {
        return !stateOf(destination).equals(BLANK);
    }

    RenderedFiles writing(String destination) {
        return hasFile(destination)
                ? written(
                        destination,
                        "",
                        Instant.ofEpochMilli(stateOf(destination).renderedAtMillis()))
                : this;
    }

    RenderedFiles written(String destination, String digest, Instant renderedAt) {
        return with(destination, new FileState(digest, stateOf(destination).given(), renderedAt.toEpochMilli()));
    }

    RenderedFiles delivered(String destination) {
        FileState state = stateOf(destination);
        return isOwed(destination)
                ? with(destination, new FileState(state.written(), state.written(), state.renderedAtMillis()))
                : this;
    }

    private RenderedFiles with(String destination, FileState state) {
        var changed = new HashMap<>(pages);
        changed.put(destination, state);
        return new RenderedFiles(seed, Map.copyOf(changed));
    }

    @Override
    public String toString() {
        return "RenderedFiles" + pages.keySet();
    }
}
