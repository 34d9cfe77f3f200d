package dev.caravan.ledger;

import dev.caravan.ledger.formats.FormatRules;
import dev.caravan.ledger.jobs.JobStatuses;
import dev.caravan.ledger.names.ClaimRules;
import dev.caravan.ledger.namespaces.NamespaceRules;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.Draft;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.namespace.Namespace;
import java.util.Map;
import java.util.Optional;

/** The ledger begins and finishes the draft of every commit. */
public final class Ledger {
    private Ledger() {}

    /** Gives a new cluster what it cannot be without. Changes nothing in any other. */
    public static void found(Draft draft) {
        if (draft.index() == 1) {
            FormatRules.raise(draft, FormatLevel.HIGHEST);
        }
        if (draft.state().namespace(Namespace.DEFAULT).isEmpty()) {
            NamespaceRules.put(draft, Namespace.DEFAULT, "Default shared namespace", Map.of());
        }
    }

    /** Derives what follows from the draft's changes and closes it. Empty if nothing changed. */
    public static Optional<Commit> finish(Draft draft) {
        for (JobKey job : draft.touchedJobs()) {
            JobStatuses.refresh(draft, job);
            ClaimRules.releaseIfGone(draft, job);
        }
        return draft.commit();
    }
}
