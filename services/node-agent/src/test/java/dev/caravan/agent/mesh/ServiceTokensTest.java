package dev.caravan.agent.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.TaskFolder;
import dev.caravan.model.id.AllocId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceTokensTest {
    @Test
    void aDamagedTokenIsToldOfAndReplaced(@TempDir Path folder) throws Exception {
        try (var consul = new TestConsul(folder, TestConsul.ACLS)) {
            var tokens = new ServiceTokens(consul.client, folder);
            var id = new AllocId("a");
            TaskFolder task = new AllocFolder(folder).task("proxy");
            var told = new ArrayList<String>();
            String first = tokens.obtain(id, task, List.of("web"), told::add);
            assertThat(tokens.obtain(id, task, List.of("web"), told::add)).isEqualTo(first);

            Files.writeString(Disk.list(folder, "*.token").getFirst(), "{");
            tokens.sweep();

            String second = tokens.obtain(id, task, List.of("web"), told::add);
            assertThat(tokens.obtain(id, task, List.of("web"), told::add))
                    .isEqualTo(second)
                    .isNotEqualTo(first);
            assertThat(told).singleElement().asString().contains("Caravan: task proxy of allocation a");
        }
    }
}
