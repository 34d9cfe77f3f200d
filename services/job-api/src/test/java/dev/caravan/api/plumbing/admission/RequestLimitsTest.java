package dev.caravan.api.plumbing.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestLimitsTest {
    private static final AccessRule PLAIN = Permission.ANY_CALLER.rule();

    private final RequestLimits limits = new RequestLimits(800, 1, 2);

    @Test
    void waitingRequestsNeverKeepOthersOut() {
        Runnable leave = limits.enter(PLAIN, "GET", true, _ -> "").orElseThrow();
        assertThat(limits.enter(PLAIN, "GET", true, _ -> "")).isEmpty();
        assertThat(limits.enter(PLAIN.with(AccessRule.Trait.STREAMS), "GET", false, _ -> ""))
                .isEmpty();
        assertThat(limits.enter(PLAIN, "PUT", true, _ -> "")).isPresent();
        assertThat(limits.enter(PLAIN, "GET", false, _ -> "")).isPresent();
        assertThat(limits.enter(PLAIN, "GET", false, _ -> "")).isEmpty();
        leave.run();
        leave.run();
        assertThat(limits.enter(PLAIN, "GET", true, _ -> "")).isPresent();
        assertThat(limits.enter(PLAIN, "GET", true, _ -> "")).isEmpty();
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
