package dev.caravan.agent.driver;

import dev.caravan.agent.files.AllocFolder;
import dev.caravan.model.driver.ConfigSchema;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Schema coverage hands a driver configs that set every key of its schema, and keeps the keys that it never read. */
public final class SchemaCoverage {
    public interface Reader {
        void read(Launch launch, TaskConfig config) throws Exception;
    }

    private final DriverType driver;
    private final Launch launch;
    private final Set<String> neverRead = new TreeSet<>();

    SchemaCoverage(DriverType driver, Path data) throws IOException {
        this.driver = driver;
        var allocation = new AllocFolder(data.resolve("allocation"));
        allocation.create(List.of("web"), false);
        launch = LaunchBuilder.builder()
                .id(new RunId(new AllocId("a"), "web", 0))
                .env(Map.of())
                .user("")
                .folder(allocation.task("web"))
                .groupPorts(List.of())
                .taskPorts(List.of())
                .build();
        expect("", driver.schema());
    }

    /** @param texts by key, in whichever block; all other strings are empty */
    public void read(Map<String, String> texts, Reader reader) throws Exception {
        var config = new TaskConfig(driver, filled(driver.schema(), texts));
        reader.read(launch, config);
        List<String> unread = config.unread();
        neverRead.removeIf(key -> unread.stream().noneMatch(it -> key.equals(it) || key.startsWith(it + ".")));
    }

    Set<String> neverRead() {
        return neverRead;
    }

    private void expect(String prefix, ConfigSchema block) {
        block.keys().forEach((key, held) -> {
            neverRead.add(prefix + key);
            expect(prefix + key + ".", held);
        });
    }

    private static Map<String, Object> filled(ConfigSchema block, Map<String, String> texts) {
        var values = new HashMap<String, Object>();
        block.keys()
                .forEach((key, held) -> values.put(
                        key,
                        switch (held.form()) {
                            case STRING, IGNORED -> texts.getOrDefault(key, "");
                            case BOOL -> true;
                            case NUMBER -> 0;
                            case STRINGS, PORT_LABELS -> List.of();
                            case MAP -> Map.of();
                            case BLOCK -> List.of(filled(held, texts));
                        }));
        return values;
    }
}
