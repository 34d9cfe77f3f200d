package dev.caravan.agent.templates;

import static dev.caravan.agent.alloc.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.id.AllocId;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Templates are served by a Consul server that has lost its leader. */
class ElectionStoriesTest extends TemplateStory {
    @Test
    void aNewTaskStartsWithoutALeaderAndAnAdoptedOneKeepsItsFile(@TempDir Path data) throws Exception {
        try (var leader = new TestConsul(data.resolve("leader"));
                var follower = leader.follower(data.resolve("follower"))) {
            node.consulUrl = follower.url;
            leader.put("colour", "red");
            var job = reloading(template("local/a", "{{ key `colour` }}", SIGNAL));
            AllocId adopted = ready(job);

            // The next agent cannot know whether the follower's value is older than the file, or newer.
            node.killAgent();
            leader.put(Map.of("colour", "blue", "copied", ""));
            eventually(() -> follower.send("GET", "/v1/kv/copied?stale", "") == 200, () -> "the follower lags");
            leader.kill();
            Thread.sleep(2100);
            node.startAgent();

            awaitEvent(adopted, "The data is stale: the Consul server that answers has no leader");
            awaitFile(node.run(job), "local/a", "blue");
            assertThat(node.file(adopted, "main/local/a")).isEqualTo("red");

            leader.start();
            assertThat(history(adopted, 2)).containsExactly("start red", "hup blue");
        }
    }
}
