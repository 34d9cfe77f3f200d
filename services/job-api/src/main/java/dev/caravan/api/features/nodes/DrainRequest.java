package dev.caravan.api.features.nodes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.ledger.nodes.DrainRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;

/** This class reads the body of {@code /v1/node/ID/drain}. Without a {@code DrainSpec} it cancels the drain. */
public final class DrainRequest {
    private DrainRequest() {}

    public static Function<Draft, Node> read(NodeId node, Body request) {
        String named = request.text("NodeID");
        if (!named.isEmpty() && !named.equals(node.value())) {
            throw Refusal.invalid("NodeID: names another node than the path does");
        }
        Map<String, String> meta = request.textMap("Meta");
        boolean markEligible = request.flag("MarkEligible");
        if (!request.has("DrainSpec")) {
            return draft -> DrainRules.cancel(draft, node, markEligible, meta);
        }
        // MarkEligible counts only in a cancellation: Nomad's CLI sets it on every request.
        Body spec = request.object("DrainSpec");
        Duration deadline = deadline(spec);
        boolean ignoreSystemJobs = spec.flag("IgnoreSystemJobs");
        return draft -> DrainRules.begin(draft, node, deadline, ignoreSystemJobs, meta);
    }

    /** Unlike the API's other numbers it may be negative, which is how a drain is forced. */
    private static Duration deadline(Body spec) {
        for (Map.Entry<String, JsonNode> member : spec.json().properties()) {
            JsonNode value = member.getValue();
            if (member.getKey().equalsIgnoreCase("Deadline") && !value.isNull()) {
                if (!value.isIntegralNumber() || !value.canConvertToLong()) {
                    throw Refusal.invalid(
                            "DrainSpec.Deadline: must be whole nanoseconds; 0 sets no deadline, and -1 forces the drain");
                }
                return Duration.ofNanos(value.asLong());
            }
        }
        return Duration.ZERO;
    }
}
