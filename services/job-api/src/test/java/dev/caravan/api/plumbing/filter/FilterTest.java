package dev.caravan.api.plumbing.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
    private static final JsonNode ITEM = Json.read("""
            {"ID": "web-1", "ParentID": "", "Priority": 50, "Stop": false, "Periodic": null, "Tags": ["a", "b c"],
             "Meta": {"rack": "r1"}, "Tasks": {"my.task": {"Failed": true}}, "Groups": [{"Count": 1}, {"Count": 3}]}
            """, JsonNode.class);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ParentID == "" and Periodic is nil              | true
            Periodic is not nil                             | false
            Priority == 50 and Stop == false                | true
            Stop == true and Stop == true or ID == web-1    | true
            Stop == true and (Stop == true or ID == web-1)  | false
            not ID matches `^web-\\d$`                      | false
            "b c" in Tags and "z" not in Tags               | true
            Meta contains rack and ID not contains "db"     | true
            Meta.zone == "x"                                | false
            Meta.zone != "x" and Meta.zone is empty         | true
            Tasks["my.task"].Failed == true                 | true
            "/Groups/1/Count" == 3 and Groups.0.Count == 1  | true
            any Groups as g { g.Count == 3 }                | true
            all Groups as g { g.Count == 3 }                | false
            any Meta as k, v { k == rack and v == r1 }      | true
            ID == "and"                                     | false
            """)
    void anExpression(String filter, boolean expected) {
        assertThat(Filter.parse(filter).test(ITEM)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Priorty == 50          | no field "Priorty"
            Priority = 50          | column 8
            Priority ==            | expected a value at column 12
            (ID == a               | expected )
            ID == a b              | column 9
            ID matches "("         | missing closing )
            ID matches "(a{999}){999}" | count
            """)
    void aMistakeIsNamed(String filter, String words) {
        assertThatThrownBy(() -> Filter.parse(filter).test(ITEM))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(words);
    }

    @Test
    void nestingIsLimited() {
        assertThatThrownBy(() -> Filter.parse("(".repeat(1000))).hasMessageContaining("nested");
    }
}
