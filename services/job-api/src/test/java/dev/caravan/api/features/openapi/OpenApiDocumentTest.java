package dev.caravan.api.features.openapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.api.Declared;
import org.junit.jupiter.api.Test;

class OpenApiDocumentTest {
    private final JsonNode document = OpenApi.document(Declared.OPERATIONS.all());

    @Test
    void eachOperationIsDescribedOnceAndReferencesLeadSomewhere() {
        assertThat(document.findValuesAsText("operationId"))
                .hasSameSizeAs(Declared.OPERATIONS.all().stream()
                        .filter(it -> it.path().startsWith("/v1/"))
                        .toList())
                .doesNotHaveDuplicates();
        assertThat(document.findValuesAsText("$ref"))
                .isNotEmpty()
                .allMatch(it -> document.at(it.substring(1)).isObject());
        assertThat(document.path("paths").findValues("parameters"))
                .allSatisfy(parameters -> assertThat(parameters).doesNotHaveDuplicates());
    }

    @Test
    void aShapeMustUseExactlyItsClasses() {
        var schemas = new Schemas();
        assertThat(schemas.ofShape("{Names: [$]}", String.class)
                        .at("/properties/Names/items/type")
                        .asText())
                .isEqualTo("string");
        assertThatThrownBy(() -> schemas.ofShape("[$]")).hasMessageContaining("more $ than classes");
        assertThatThrownBy(() -> schemas.ofShape("object", String.class)).hasMessageContaining("no $");
    }
}
