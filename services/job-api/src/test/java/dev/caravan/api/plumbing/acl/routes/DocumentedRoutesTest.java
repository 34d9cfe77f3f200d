package dev.caravan.api.plumbing.acl.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.api.features.openapi.OpenApi;
import dev.caravan.api.features.unsupported.Unsupported;
import dev.caravan.api.plumbing.acl.routes.ServedRoutes.Route;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Holds the OpenAPI document, and the list of what is unsupported, to the routes that are served. */
class DocumentedRoutesTest {
    private final JsonNode document = OpenApi.document();
    private final List<Route> served = ServedRoutes.all().stream()
            .filter(route -> route.path().startsWith("/v1/"))
            .toList();
    private final List<Route> documented = document.path("paths")
            .propertyStream()
            .flatMap(path -> path.getValue()
                    .propertyStream()
                    .map(operation -> new Route(
                            operation.getKey().toUpperCase(Locale.ROOT),
                            path.getKey().replaceAll("\\{\\w+}", "x"))))
            .toList();

    @Test
    void everyServedRouteIsDocumented() {
        assertThat(served).isNotEmpty();
        assertThat(served.stream().filter(route -> documented.stream().noneMatch(it -> same(route, it))))
                .as("routes to add to src/main/resources/openapi/operations.txt")
                .isEmpty();
    }

    @Test
    void everyDocumentedRouteIsServed() {
        assertThat(documented.stream().filter(route -> served.stream().noneMatch(it -> same(it, route))))
                .isEmpty();
    }

    @Test
    void noServedRouteIsCalledUnsupported() {
        assertThat(documented)
                .allSatisfy(it ->
                        assertThat(Unsupported.reason(it.method(), it.path())).isEmpty());
        assertThat(Unsupported.reason("GET", "/v1/job/volumes")).isEmpty();
        assertThat(Unsupported.reason("GET", "/v1/volumes")).isPresent();
    }

    @Test
    void namesAreUniqueAndReferencesLeadSomewhere() {
        assertThat(document.findValuesAsText("operationId"))
                .hasSameSizeAs(documented)
                .doesNotHaveDuplicates();
        assertThat(document.findValuesAsText("$ref"))
                .isNotEmpty()
                .allMatch(it -> document.at(it.substring(1)).isObject());
        assertThat(document.path("paths").findValues("parameters"))
                .allSatisfy(parameters -> assertThat(parameters).doesNotHaveDuplicates());
    }

    private static boolean same(Route served, Route documented) {
        return served.path().equals(documented.path())
                && (served.method().isEmpty() || served.method().equals(documented.method()));
    }
}
