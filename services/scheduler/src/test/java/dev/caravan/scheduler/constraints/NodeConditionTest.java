package dev.caravan.scheduler.constraints;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.node.Node;
import dev.caravan.scheduler.world.Nodes;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeConditionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', nullValues = "unset", textBlock = """
            linux       | =                | linux          | true
            unset       | =                | linux          | false
            linux       | !=               | linux          | false
            unset       | !=               | linux          | true
            10          | >                | 9              | true
            2.5         | <=               | 2.50           | true
            b10         | >                | b9             | false
            unset       | <                | 9              | false
            web-12      | regexp           | -\\d+$         | true
            web-12      | regexp           | ^\\d           | false
            web-12      | regexp           | (              | false
            a, b,c      | set_contains     | c,a            | true
            a,b,c       | set_contains     | c,d            | false
            a,b,c       | set_contains_any | c,d            | true
            a,b,c       | set_contains_any | d              | false
            1.10.2      | version          | >= 1.9, < 2.0  | true
            v1.10       | version          | 1.10.0         | true
            1.10.2      | version          | ~> 1.9         | true
            1.10.2      | version          | ~> 1.9.0       | false
            1.11.0-beta | version          | >= 1.9         | false
            1.11.0-beta | semver           | >= 1.9.0       | true
            1.11.0-beta | semver           | >= 1.11.0      | false
            1.0.0-rc.10 | semver           | > 1.0.0-rc.9   | true
            linux       | version          | > 0            | false
            ''          | is_set           | ''             | true
            unset       | is_set           | ''             | false
            unset       | is_not_set       | ''             | true
            linux       | resembles        | linux          | false
            """)
    void operators(String value, String operator, String operand, boolean holds) {
        Node node = Nodes.node("birch")
                .meta(value == null ? Map.of() : Map.of("key", value))
                .build();

        assertThat(new NodeCondition("${meta.key}", operator, operand).holds(node))
                .isEqualTo(holds);
    }

    @Test
    void bothSidesMayBeProperties() {
        var condition = new NodeCondition("${attr.unique.hostname}", "=", "${node.unique.name}");
        Map<String, String> attributes = Map.of("unique.hostname", "birch");

        assertThat(condition.holds(Nodes.node("birch").attributes(attributes).build()))
                .isTrue();
        assertThat(condition.holds(Nodes.node("cedar").attributes(attributes).build()))
                .isFalse();
    }
}
