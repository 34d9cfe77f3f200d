package dev.caravan.agent.templates;

import static dev.caravan.agent.alloc.TestNode.eventually;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.alloc.Story;
import dev.caravan.agent.consul.ConsulAuthMethods;
import dev.caravan.agent.consul.ConsulFeature;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;

/** A node that renders templates. */
abstract class TemplateStory extends Story {
    static final String SIGNAL = "change_mode = \"signal\"\nchange_signal = \"SIGHUP\"";
    static final String NOOP = "change_mode = \"noop\"";

    TemplateFeature feature;
    int consulConnections = 24;

    @BeforeEach
    void addFeature() {
        node.features = () -> {
            feature = new TemplateFeature(new TemplateSettings(Set.of(), consulConnections));
            return List.of(new ConsulFeature(ConsulAuthMethods.DEFAULT), feature);
        };
    }

    static String template(String destination, String data, String... more) {
        String rest = String.join("\n", more);
        return "template {\n destination = \"%s\"\n data = %s\n%s\n%s\n}"
                .formatted(destination, Json.text(data), rest.contains("splay") ? "" : "splay = \"0s\"", rest);
    }

    /** It prints all its files in local/ at its start, and again at each SIGHUP. */
    static Job reloading(String... blocks) {
        String script = "trap 'echo hup $(cat local/*)' HUP; echo start $(cat local/*); " + Jobs.LOOP;
        return Jobs.service(Jobs.shell("main", script, blocks));
    }

    List<String> events(AllocId id, String part) {
        return node.events(id, "main").stream().filter(it -> it.contains(part)).toList();
    }

    void awaitEvent(AllocId id, String part) {
        eventually(() -> !events(id, part).isEmpty(), () -> part + " is not in " + node.events(id, "main"));
    }

    void awaitFile(AllocId id, String path, String content) {
        eventually(
                () -> node.file(id, "main/" + path).equals(content),
                () -> node.file(id, "main/" + path) + " " + node.events(id, "main"));
    }

    /** Waits for that many, so that a longer history fails and is shown. */
    List<String> history(AllocId id, int lines) {
        eventually(() -> history(id).size() >= lines, () -> history(id) + " " + node.events(id, "main"));
        return history(id);
    }

    private List<String> history(AllocId id) {
        List<String> lines = node.log(id, "main").lines().toList();
        // A start counts once the task has said that it is ready for signals.
        boolean starting = !lines.isEmpty() && lines.getLast().startsWith("start");
        return lines.stream()
                .limit(lines.size() - (starting ? 1 : 0))
                .filter(it -> !it.equals("ready"))
                .toList();
    }
}
