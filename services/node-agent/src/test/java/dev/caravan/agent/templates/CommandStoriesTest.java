package dev.caravan.agent.templates;

import static dev.caravan.agent.Jobs.NO_RESTART;
import static dev.caravan.agent.Jobs.batch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.Needs;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandStoriesTest extends TemplateStory {
    private static final String SCRIPT = "#!/bin/sh\necho ran\n";

    @ParameterizedTest
    @CsvSource({
        "raw_exec, local/go, go, 644",
        "raw_exec, bin/go, bin/go, 400",
        "raw_exec, ../alloc/go, ${NOMAD_ALLOC_DIR}/go, 644",
        "exec, local/go, local/go, 644",
        "exec, local/go, /local/go, 600",
        "exec, alloc/go, /alloc/go, 644"
    })
    void aRenderedCommandNeedsNoExecuteBit(String driver, String destination, String command, String perms)
            throws IOException {
        Needs.driver(node.startAgent().drivers.get(driver));

        assertThat(output(
                        driver,
                        "command = \"" + command + "\"",
                        template(destination, SCRIPT, "perms = \"" + perms + "\"")))
                .isEqualTo("ran\n");
    }

    @Tag("docker")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "entrypoint = [\"/local/go\"]",
                "command = \"./go\"\n work_dir = \"/local\"",
                "command = \"/opt/start\"\n volumes = [\"local/go:/opt/start:ro\"]"
            })
    void norDoesItInAContainer(String config) throws Exception {
        Needs.docker();
        node.startAgent();

        assertThat(output("docker", "image = \"" + Needs.IMAGE + "\"\n" + config, template("local/go", SCRIPT)))
                .isEqualTo("ran\n");
    }

    @Tag("docker")
    @Test
    void aRelativePathNamesOneFileToATemplateAndToDocker() throws Exception {
        Needs.docker();
        node.startAgent();
        String config = """
                image   = "%s"
                command = "cat"
                args    = ["/a", "/b", "/alloc/c"]
                volumes = ["alloc/a:/a", "./b:/b"]""".formatted(Needs.IMAGE);

        assertThat(output(
                        "docker",
                        config,
                        template("alloc/a", "1"),
                        template("b", "2"),
                        template("${NOMAD_ALLOC_DIR}/c", "3")))
                .isEqualTo("123");
    }

    @Test
    void aRenderedCheckScriptNeedsNoExecuteBitEither() throws IOException {
        AllocId id = ready(Jobs.service(
                Jobs.shell("main", Jobs.LOOP, template("local/probe", "#!/bin/sh\necho ran > local/seen\n"), """
                service {
                  name = "shop"
                  check {
                    type     = "script"
                    command  = "local/probe"
                    interval = "1s"
                    timeout  = "5s"
                  }
                }""")));

        awaitFile(id, "local/seen", "ran\n");
    }

    private String output(String driver, String config, String... templates) {
        AllocId id = node.run(batch(
                NO_RESTART,
                "task \"main\" {\n driver = \"%s\"\n config {\n%s\n}\n%s\n}"
                        .formatted(driver, config, String.join("\n", templates))));
        assertThat(node.await(id, it -> it.clientStatus().isTerminal()).clientStatus())
                .as("%s", node.events(id, "main"))
                .isEqualTo(ClientStatus.COMPLETE);
        return node.log(id, "main");
    }
}
