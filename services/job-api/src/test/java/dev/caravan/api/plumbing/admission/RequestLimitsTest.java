package dev.caravan.api.plumbing.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestLimitsTest {
    private static final AccessRule PLAIN = Permission.ANY_CALLER.rule();
    private static final UnaryOperator<String> NO_BODY = _ -> "";

    private final RequestLimits limits = new RequestLimits(800, 1, 2);

    @Test
    void waitingRequestsNeverKeepOthersOut() {
        Runnable leave = limits.enter(PLAIN, "GET", true, NO_BODY).orElseThrow();
        assertThat(limits.enter(PLAIN, "GET", true, NO_BODY)).isEmpty();
        assertThat(limits.enter(PLAIN.with(AccessRule.Trait.STREAMS), "GET", false, NO_BODY))
                .isEmpty();
        assertThat(limits.enter(PLAIN, "PUT", true, NO_BODY)).isPresent();
        assertThat(limits.enter(PLAIN, "GET", false, NO_BODY)).isPresent();
        assertThat(limits.enter(PLAIN, "GET", false, NO_BODY)).isEmpty();
        leave.run();
        leave.run();
        assertThat(limits.enter(PLAIN, "GET", true, NO_BODY)).isPresent();
        assertThat(limits.enter(PLAIN, "GET", true, NO_BODY)).isEmpty();
    }

    @Test
    void bodiesAreBoundedOneByOneAndTogether() {
        assertThat(limits.oversize(length(800))).isEmpty();
        assertThat(limits.oversize(length(801))).get().asString().contains("801", "800");
        assertThat(limits.enter(PLAIN, "PUT", false, length(RequestLimits.MAX_BYTES_IN_PROGRESS - 99)))
                .isPresent();
        assertThat(limits.enter(PLAIN, "PUT", false, name -> name.equals("Transfer-Encoding") ? "chunked" : ""))
                .isEmpty();
        assertThat(limits.enter(PLAIN, "PUT", false, length(99))).isPresent();
    }

    @Test
    void servicesProbesAndAgentsAreNotCounted() {
        assertThat(RequestLimits.counts(PLAIN)).isTrue();
        assertThat(Stream.of(Permission.SERVICE, Permission.HEALTH_PROBE, Permission.EXEC))
                .noneMatch(it -> RequestLimits.counts(it.rule()));
    }

    private static UnaryOperator<String> length(long bytes) {
        return name -> name.equals("Content-Length") ? Long.toString(bytes) : "";
    }
}
