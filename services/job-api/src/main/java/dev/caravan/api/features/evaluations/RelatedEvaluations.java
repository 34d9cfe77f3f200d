package dev.caravan.api.features.evaluations;

import dev.caravan.ledger.state.State;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.EvalId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This class finds the evaluations that links to the previous, the next and the blocked one lead to. */
public final class RelatedEvaluations {
    private RelatedEvaluations() {}

    public static List<Evaluation> of(State state, Evaluation start) {
        var seen = new HashSet<>(Set.of(start.id()));
        var found = new ArrayList<>(List.of(start));
        for (int i = 0; i < found.size(); i++) {
            Evaluation from = found.get(i);
            Stream.<@Nullable EvalId>of(from.previousEval(), from.nextEval(), from.blockedEval())
                    .filter(Objects::nonNull)
                    .filter(seen::add)
                    .forEach(id -> state.evaluation(id).ifPresent(found::add));
        }
        return found.subList(1, found.size());
    }
}
