package dev.caravan.ledger.plans;

import dev.caravan.ledger.state.Draft;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import java.util.OptionalLong;

/** These rules change the scheduler's configuration. */
public final class SchedulerConfigRules {
    private SchedulerConfigRules() {}

    /**
     * @param wanted its indexes are ignored
     * @return false if the configuration is not at {@code expectedIndex}, and so was left alone
     */
    public static boolean put(Draft draft, SchedulerConfig wanted, OptionalLong expectedIndex) {
        SchedulerConfig before = draft.state().schedulerConfig();
        if (expectedIndex.orElse(before.modifyIndex()) != before.modifyIndex()) {
            return false;
        }
        var stamped = new SchedulerConfig(
                wanted.schedulerAlgorithm(),
                wanted.preemptionConfig(),
                wanted.memoryOversubscriptionEnabled(),
                before.createIndex() == 0 ? draft.index() : before.createIndex(),
                draft.index());
        draft.put(Kind.SCHEDULER_CONFIG, stamped, Cause.SCHEDULER_CONFIG);
        return true;
    }
}
