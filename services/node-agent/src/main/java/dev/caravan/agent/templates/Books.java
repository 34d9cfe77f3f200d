package dev.caravan.agent.templates;

import dev.caravan.model.format.Format;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What each of a task's files holds, and what it held when the task last took it in. A change is owed exactly while the
 * two differ. This is the note that outlives the agent.
 *
 * @param seed feeds the random functions, and salts the digests
 * @param pages by the template's destination
 */
@Format("rendered-files")
record Books(String seed, Map<String, Page> pages) {
    /**
     * @param written the digest of the file; empty while it is being replaced, since a new agent cannot know how far that got
     * @param given the digest at the task's start or at the last delivery; empty before the first start
     * @param renderedAtMillis the time that the file's template saw
     */
    record Page(String written, String given, long renderedAtMillis) {}

    private static final Page BLANK = new Page("", "", 0);
    private static final Page UNKNOWN = new Page("unknown", "unknown", 0);

    static Books opened(String seed) {
        return new Books(seed, Map.of());
    }

    /**
     * After the note was damaged, the files are there but no rendering matches them. So each is written again once its
     * data has come, and that change is owed. The file of a template with {@code once} stays as it is.
     */
    Books withUnknown(List<String> destinations) {
        Books all = this;
        for (String destination : destinations) {
            all = all.with(destination, UNKNOWN);
        }
        return all;
    }

    Page page(String destination) {
        return pages.getOrDefault(destination, BLANK);
    }

    boolean isOwed(String destination) {
        Page page = page(destination);
        return !page.written().isEmpty() && !page.written().equals(page.given());
    }

    /** Whether the template has ever been rendered whole. */
    boolean hasFile(String destination) {
        return !page(destination).equals(BLANK);
    }

    Books writing(String destination) {
        return hasFile(destination)
                ? written(
                        destination, "", Instant.ofEpochMilli(page(destination).renderedAtMillis()))
                : this;
    }

    Books written(String destination, String digest, Instant renderedAt) {
        return with(destination, new Page(digest, page(destination).given(), renderedAt.toEpochMilli()));
    }

    Books delivered(String destination) {
        Page page = page(destination);
        return isOwed(destination)
                ? with(destination, new Page(page.written(), page.written(), page.renderedAtMillis()))
                : this;
    }

    private Books with(String destination, Page page) {
        var changed = new HashMap<>(pages);
        changed.put(destination, page);
        return new Books(seed, Map.copyOf(changed));
    }

    @Override
    public String toString() {
        return "Books" + pages.keySet();
    }
}
