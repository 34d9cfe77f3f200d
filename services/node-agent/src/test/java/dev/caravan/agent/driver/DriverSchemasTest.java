package dev.caravan.agent.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.docker.DockerConfigs;
import dev.caravan.agent.linux.ProcessConfigs;
import dev.caravan.model.driver.ConfigSchema;
import dev.caravan.model.driver.DriverType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DriverSchemasTest {
    static List<DriverType> drivers() {
        return DriverType.ALL;
    }

    @ParameterizedTest
    @MethodSource("drivers")
    void aDriverReadsEveryKeyOfItsSchemaButThoseThatAJobIsWarnedOf(DriverType driver, @TempDir Path data)
            throws Exception {
        var coverage = new SchemaCoverage(driver, data);
        switch (driver.name()) {
            case "docker" -> DockerConfigs.read(coverage);
            case "raw_exec" -> ProcessConfigs.readRawExec(coverage, data);
            case "exec" -> ProcessConfigs.readExec(coverage, data);
            case "java" -> ProcessConfigs.readJava(coverage, data);
            default -> throw new AssertionError("add a case that lets " + driver + " read its config");
        }
        assertThat(coverage.neverRead())
                .containsExactlyElementsOf(driver.schema().keysOf(ConfigSchema.Form.IGNORED));
    }

    @Test
    void aDriverCannotReadAKeyThatItsSchemaLacksOrDeclaresOtherwise() {
        var config = new TaskConfig(DriverType.DOCKER, Map.of("auth", Map.of()));
        assertThatThrownBy(() -> config.text("jar_path")).hasMessageContaining("does not declare config jar_path");
        assertThatThrownBy(() -> config.number("image")).hasMessageContaining("config image as NUMBER");
        assertThatThrownBy(() -> config.text("isolation")).hasMessageContaining("config isolation as STRING");
        assertThatThrownBy(() -> config.blocks("auth").getFirst().text("image"))
                .hasMessageContaining("config auth.image");
    }
}
