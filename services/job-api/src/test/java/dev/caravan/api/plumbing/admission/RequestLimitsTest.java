package dev.caravan.api.plumbing.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.limits.Overloaded;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestLimitsTest {
    private static final AccessRule PLAIN = Permission.ANY_CALLER.rule();
    private static final long MB = 1 << 20;

    private final RequestLimits limits = new RequestLimits(8 * MB, 1, 20);

    @Test
    void waitingRequestsNeverKeepOthersOut() {
        RequestLimits.Room room = limits.enter("ada", PLAIN, "GET", true);
        assertOverloaded(() -> limits.enter("ada", PLAIN, "GET", true));
        assertOverloaded(() -> limits.enter("ada", PLAIN.with(AccessRule.Trait.STREAMS), "GET", false));
        for (int i = 0; i < 20; i++) {
            limits.enter("ada", PLAIN, "PUT", true);
        }
        assertOverloaded(() -> limits.enter("ada", PLAIN, "GET", false));
        limits.enter("bob", PLAIN, "GET", false);

        room.leave();
        room.leave();
        limits.enter("ada", PLAIN, "GET", true);
        assertOverloaded(() -> limits.enter("ada", PLAIN, "GET", true));
    }

    @Test
    void bodiesAreBoundedOneByOneAndForEachCaller() {
        RequestLimits.Room first = limits.enter("ada", PLAIN, "PUT", false);
        first.grow(8 * MB);
        assertThatThrownBy(() -> first.grow(1)).hasMessageContainingAll("8388609", "8388608");
        for (long held = 8 * MB; held < RequestLimits.MAX_BYTES_IN_PROGRESS; held += 8 * MB) {
            limits.enter("ada", PLAIN, "PUT", false).grow(8 * MB);
        }
        RequestLimits.Room last = limits.enter("ada", PLAIN, "PUT", false);
        assertOverloaded(() -> last.grow(1));
        limits.enter("bob", PLAIN, "PUT", false).grow(MB);

        first.leave();
        last.grow(MB);
    }

    @Test
    void onlyRepeatedWrongTokensAreDelayed() {
        var wrong = new WrongTokens();
        for (int i = 0; i < WrongTokens.UNDELAYED; i++) {
            assertThat(wrong.delayFor("ada", Instant.EPOCH)).isZero();
        }
        assertThat(wrong.delayFor("ada", Instant.EPOCH)).isPositive();
        for (int i = 1; i < WrongTokens.MAX_ADDRESSES; i++) {
            assertThat(wrong.delayFor("other " + i, Instant.EPOCH)).isZero();
        }
        assertThat(wrong.delayFor("one too many", Instant.EPOCH)).isPositive();
        assertThat(wrong.delayFor("ada", Instant.EPOCH.plusSeconds(61))).isZero();
    }

    @Test
    void servicesProbesAndAgentsAreNotCounted() {
        assertThat(RequestLimits.counts(PLAIN)).isTrue();
        assertThat(Stream.of(Permission.SERVICE, Permission.HEALTH_PROBE, Permission.EXEC))
                .noneMatch(it -> RequestLimits.counts(it.rule()));
    }

    private static void assertOverloaded(Runnable request) {
        assertThatThrownBy(request::run).isInstanceOf(Overloaded.class);
    }
}
