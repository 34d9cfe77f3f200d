package dev.caravan.agent.templates;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.batch;
import static dev.caravan.agent.Jobs.hook;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A greedy task fails alone. e2e's GreedyJobsTest shows the same under the agent's default heap. */
class BudgetStoriesTest extends TemplateStory {
    private static final String LARGE_FILES = "for i in 0 1 2 3; do head -c 7000000 /dev/zero > ../alloc/$i; done";

    @Test
    void eachKindOfExcessFailsItsTaskWhileANeighbourRendersOn() throws IOException {
        AllocId neighbour = ready(service(
                shell("main", LOOP, template("local/a", "{{ file `local/in` }}", NOOP)),
                shell("setup", "echo one > ../main/local/in", hook("prestart", false))));

        Map<AllocId, String> greedy = Map.of(
                run(40, _ -> "{{ sprig_repeat 8000000 `a` }}", ""), "limit of 16 MiB of output",
                run(40, _ -> "{{ range 6 }}{{ $_ := sprig_repeat 4000000 `a` }}{{ end }}", ""),
                        "together do too much work",
                run(4, i -> "{{ file `../alloc/" + i + "` | len }}", ""), "may keep in the agent",
                run(1, _ -> "{{ sprig_repeat 400000 `A=1\n` }}", "env = true"), "variables pass the limit of 1 MiB");

        greedy.forEach((id, limit) -> {
            node.await(id, ClientStatus.FAILED);
            assertThat(events(id, "Template Failed")).singleElement().asString().contains(limit);
        });
        Files.writeString(node.path(neighbour, "main/local/in"), "two");
        awaitFile(neighbour, "local/a", "two");
        assertThat(events(neighbour, "Template")).isEmpty();
    }

    @Test
    void largeOutputWithinTheLimitIsWritten() throws IOException {
        node.startAgent();
        AllocId id = run(2, _ -> "{{ sprig_repeat 8000000 `a` }}", "");

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.path(id, "main/local/1")).hasSize(8_000_000);
    }

    private AllocId run(int count, IntFunction<String> data, String more) {
        String[] templates = IntStream.range(0, count)
                .mapToObj(i -> template("local/" + i, data.apply(i), more))
                .toArray(String[]::new);
        return node.run(batch(shell("setup", LARGE_FILES, hook("prestart", false)), shell("main", "true", templates))
                .withId("greedy"));
    }
}
