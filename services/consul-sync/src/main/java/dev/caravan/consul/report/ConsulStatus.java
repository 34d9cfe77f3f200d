package dev.caravan.consul.report;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.text.Texts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Consul status says what is true of one allocation in Consul, before it has a revision and times. */
public record ConsulStatus(
        long basis, List<String> services, Map<CheckKey, CheckState> checks, List<Problem> problems) {
    /** A variable can make a name of any length, and the whole allocation must fit in a Kafka record. */
    private static final int LONGEST_NAME = 255;

    private static final int LONGEST_REASON = 500;

    public record CheckState(String name, CheckStatus status, String output) {
        public CheckState {
            name = Texts.shortened(name, LONGEST_NAME);
        }
    }

    public record Problem(String service, @Nullable String task, String reason) {
        public Problem {
            service = Texts.shortened(service, LONGEST_NAME);
            reason = Texts.shortened(reason, LONGEST_REASON);
        }
    }

    /** Nothing is registered, as the allocation wishes. */
    public static ConsulStatus deregistered(Allocation allocation) {
        return new ConsulStatus(allocation.registrationIndex(), List.of(), Map.of(), List.of());
    }

    /** Consul cannot be asked, so nothing new is confirmed, and no check has a result: no answer is not a pass. */
    public static ConsulStatus unconfirmed(Allocation allocation, List<Problem> problems) {
        Registrations committed = allocation.registrations();
        return new ConsulStatus(committed.basis(), committed.services(), Map.of(), problems);
    }
}
