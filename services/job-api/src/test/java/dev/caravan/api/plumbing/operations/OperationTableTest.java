package dev.caravan.api.plumbing.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.Declared;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.operations.edge.DeclaredOperations;
import dev.caravan.api.plumbing.operations.edge.VertxRoute;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OperationTableTest {
    private static final OperationTable TABLE = Declared.OPERATIONS;
    private static final Pattern ON_ROUTER = Pattern.compile("(?:router\\s*\\.\\w+\\(|\\(router, )\\s*\"(/[^\"*]*)\"");

    @Path("/v1")
    static class WithNoRule {
        @GET
        @Path("new")
        void read() {}
    }

    static class RouteWithNoRule {
        @VertxRoute("GET /new")
        void read() {}
    }

    static class Undescribed {
        @VertxRoute("GET /v1/new")
        @Requires(Permission.MANAGEMENT)
        void read() {}
    }

    static class WithNoCapability {
        @VertxRoute("GET /new")
        @Requires(Permission.IN_NAMESPACE)
        void read() {}
    }

    static class WithAnIgnoredCapability {
        @VertxRoute("GET /new")
        @Requires(value = Permission.ANY_CALLER, anyOf = Capability.READ_JOB)
        void read() {}
    }

    static class Twice {
        @VertxRoute({"GET /new/{id}", "GET /new/{name}"})
        @Requires(Permission.MANAGEMENT)
        void read() {}
    }

    static class WithAnExpression {
        @VertxRoute("GET /new/{id: \\d+}")
        @Requires(Permission.MANAGEMENT)
        void read() {}
    }

    @Test
    void anOperationThatIsNotFullyDeclaredIsRefusedByName() {
        Map.<Class<?>, String>of(
                        WithNoRule.class, "GET /v1/new at WithNoRule.read: it has no access rule",
                        RouteWithNoRule.class, "it has no access rule",
                        Undescribed.class, "it has no description",
                        WithNoCapability.class, "needs a capability",
                        WithAnIgnoredCapability.class, "takes no capability",
                        Twice.class, "has the same path as",
                        WithAnExpression.class, "regular expression")
                .forEach((type, message) -> assertThatThrownBy(() -> DeclaredOperations.in(Stream.of(type)))
                        .hasMessageContainingAll(type.getSimpleName(), message));
    }

    @Test
    void eachOperationGetsItsOwnRuleAndIsInAClassThatQuarkusServes() {
        assertThat(TABLE.all()).hasSizeGreaterThan(139).allSatisfy(it -> {
            assertThat(TABLE.match(it.method(), Declared.examplePath(it)).rule())
                    .isSameAs(it.rule());
            assertThat(Unsupported.reason(it.method(), Declared.examplePath(it)))
                    .isEmpty();
            Class<?> home = it.handler().getDeclaringClass();
            assertThat(
                            it.handler().isAnnotationPresent(VertxRoute.class)
                                    ? VertxRoute.Handlers.class.isAssignableFrom(home)
                                            && home.isAnnotationPresent(Singleton.class)
                                    : home.isAnnotationPresent(Path.class))
                    .as("%s is in a resource, or in a singleton that implements VertxRoute.Handlers", it)
                    .isTrue();
        });
    }

    @Test
    void onlyFiltersAndTheInstallerTouchTheRouter() throws IOException {
        var found = new ArrayList<String>();
        for (var file : Declared.sources(Declared.ROOT.resolve("services/job-api/src/main/java"))
                .toList()) {
            if (Files.readString(file).contains("io.vertx.ext.web.Router;")) {
                found.add(file.getFileName().toString());
            }
        }
        assertThat(found)
                .as("a route on the router would have no access rule; declare it with @VertxRoute")
                .containsOnly("AdmissionFilter.java", "WriteMeters.java", "VertxRouteInstaller.java");
    }

    @Test
    void eachRouteOfAnAgentCanBeReached() throws IOException {
        var paths = new ArrayList<String>();
        for (var file : Declared.sources(Declared.ROOT.resolve("services/node-agent/src/main/java"))
                .toList()) {
            ON_ROUTER
                    .matcher(Files.readString(file))
                    .results()
                    .forEach(it -> paths.add(it.group(1).replaceAll(":\\w+", "x")));
        }
        assertThat(TABLE.all().stream()
                        .map(Operation::path)
                        .filter(it -> it.startsWith("/v1/client/") && !it.endsWith("/metadata")))
                .map(it -> it.replace("{id}", "x"))
                .hasSameElementsAs(paths);
    }

    @Test
    void anUnknownPathOrOneThatCouldBeReadTwoWaysIsForManagementAlone() {
        for (String path : List.of("/v1/jobs;x", "/v1/var/a/", "/v1/job/%zz", "/v1/new", "/uix")) {
            assertThat(TABLE.match("GET", path).rule()).as(path).isEqualTo(Permission.MANAGEMENT.rule());
        }
        assertThat(TABLE.match("PATCH", "/v1/regions").rule()).isEqualTo(Permission.MANAGEMENT.rule());
        assertThat(TABLE.match("PUT", "/ui/jobs").rule()).isEqualTo(Permission.MANAGEMENT.rule());
        assertThat(TABLE.match("GET", "/internal/v1/new").rule()).isEqualTo(Permission.SERVICE.rule());
        assertThat(TABLE.match("GET", "/v1/var/a%2Fb/c+d").name()).isEqualTo("a/b/c+d");
    }

    @Test
    void whatIsUnsupportedIsToldApartFromAJobOfThatName() {
        assertThat(Unsupported.reason("GET", "/v1/job/volumes")).isEmpty();
        assertThat(Unsupported.reason("GET", "/v1/volumes")).isPresent();
    }

    @Test
    void aJobsIdMayHoldSlashes() {
        assertThat(TABLE.withJobIdEscaped("/v1/job/mail/dispatch-1-ab/allocations"))
                .contains("/v1/job/mail%2Fdispatch-1-ab/allocations");
        assertThat(TABLE.withJobIdEscaped("/v1/job/mail/dispatch-1-ab")).contains("/v1/job/mail%2Fdispatch-1-ab");
        assertThat(TABLE.withJobIdEscaped("/v1/job/mail/periodic/force")).isEmpty();
        assertThat(TABLE.withJobIdEscaped("/v1/job/mail/dispatch")).isEmpty();
    }
}
