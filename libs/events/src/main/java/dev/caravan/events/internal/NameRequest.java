package dev.caravan.events.internal;

import dev.caravan.model.format.Format;
import dev.caravan.model.format.Since;
import dev.caravan.model.id.AllocId;
import java.util.List;

/** A name request asks job-api whether allocations may use names in Consul. A name that nobody owns becomes theirs. */
@Since(2)
@Format("name-request")
public record NameRequest(List<Use> uses) {
    public static final String PATH = "/service-names";
    public static final int MAX_USES = 500;

    /** job-api sends this header with assignments and revisions while it wants to be asked. */
    public static final String GUARDED_HEADER = "X-Caravan-Names-Guarded";

    public record Use(AllocId allocation, String name) {}

    /** @param refusal empty if the use is allowed */
    public record Verdict(Use use, String refusal) {}

    /** An allocation that job-api does not know gets no verdict. */
    @Since(2)
    @Format("name-answer")
    public record Answer(List<Verdict> verdicts) {}
}
