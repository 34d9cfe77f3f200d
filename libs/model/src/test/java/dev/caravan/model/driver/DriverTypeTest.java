package dev.caravan.model.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DriverTypeTest {
    @Test
    void onlyADriverThatDeclaresItCountsAsIsolated() {
        assertThat(List.of("docker", "exec", "java")).allMatch(DriverType::isIsolated);
        assertThat(List.of("raw_exec", "no-such-driver", "")).noneMatch(DriverType::isIsolated);
    }

    @Test
    void everyDeclaredDriverIsListed() throws IllegalAccessException {
        var declared = new ArrayList<DriverType>();
        for (Field field : DriverType.class.getFields()) {
            if (field.get(null) instanceof DriverType type) {
                declared.add(type);
            }
        }
        assertThat(DriverType.ALL).containsExactlyInAnyOrderElementsOf(declared);
    }

    @Test
    void aSchemaHasTheKeysThatItRequiresAndThatItsTraitsPromise() {
        for (DriverType type : DriverType.ALL) {
            assertThat(type.schema().keys().keySet()).containsAll(type.schema().required());
            if (type.hostProgram()) {
                assertThat(type.schema().keys()).containsKeys("command", "args");
            }
        }
    }
}
