package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.variables.VariableRules;
import dev.caravan.ledger.variables.VariableRules.Outcome;
import dev.caravan.model.keys.Sealed;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class VariableLockTest {
    private static final VariableKey KEY = new VariableKey("default", "leader");
    private static final Sealed ITEMS = new Sealed("key", "box");
    private static final Outcome LOCKED = new VariableRules.Locked();

    private final TestLedger ledger = new TestLedger(1);

    @Test
    void aLockKeepsOthersOutForItsTtlAndItsDelay() {
        Variable first = written(at(0, this::acquire));
        String id = first.lock().id();
        assertThat(at(1, this::acquire)).isEqualTo(LOCKED);
        assertThat(at(1, draft -> put(draft, ""))).isEqualTo(LOCKED);
        assertThat(at(1, draft -> VariableRules.delete(draft, KEY, holding(""))))
                .isEqualTo(LOCKED);
        assertThat(at(1, draft -> VariableRules.renew(draft, KEY, "other"))).isEqualTo(LOCKED);
        assertThat(written(at(9, draft -> VariableRules.renew(draft, KEY, id))).modifyIndex())
                .isEqualTo(first.modifyIndex());
        assertThat(written(at(12, draft -> put(draft, id))).lock().id()).isEqualTo(id);

        assertThatThrownBy(() -> at(19, draft -> VariableRules.renew(draft, KEY, id)))
                .hasMessageContaining("lapsed");
        assertThat(at(23, this::acquire)).isEqualTo(LOCKED);
        assertThat(at(24, draft -> put(draft, id))).as("the holder that was").isEqualTo(LOCKED);

        String next = written(at(24, this::acquire)).lock().id();
        assertThat(at(25, draft -> VariableRules.release(draft, KEY, id))).isEqualTo(LOCKED);
        assertThat(written(at(25, draft -> VariableRules.release(draft, KEY, next)))
                        .lock())
                .isNull();
    }

    private Outcome acquire(Draft draft) {
        return VariableRules.acquire(draft, KEY, ITEMS, false, Duration.ofSeconds(10), Duration.ofSeconds(5));
    }

    private static Outcome put(Draft draft, String lockId) {
        return VariableRules.put(draft, KEY, ITEMS, holding(lockId));
    }

    private static VariableRules.Condition holding(String lockId) {
        return new VariableRules.Condition(OptionalLong.empty(), lockId);
    }

    private static Variable written(Outcome outcome) {
        return ((VariableRules.Written) outcome).variable();
    }

    private Outcome at(int second, Function<Draft, Outcome> rule) {
        var draft = new Draft(ledger.state, Instant.ofEpochSecond(second), ledger.random);
        Outcome outcome = rule.apply(draft);
        ledger.state = draft.state();
        return outcome;
    }
}
