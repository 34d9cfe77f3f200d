package dev.caravan.ledger.formats;

import dev.caravan.ledger.state.Draft;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;

/** These rules raise the cluster's format level. A format that needs stored records converted does so here, once. */
public final class FormatRules {
    private FormatRules() {}

    /** Returns whether the level rose. It never falls. */
    public static boolean raise(Draft draft, int level) {
        if (level <= draft.state().formatLevel()) {
            return false;
        }
        draft.put(Kind.FORMAT, new FormatLevel(level), Cause.FORMAT_RAISED);
        // A silent node's agent had no say. With a new session it must register again, and is refused if too old.
        draft.state()
                .table(Kind.NODE)
                .all()
                .filter(node -> node.status().isSilent())
                .map(node -> node.withSession(node.session() + 1).withModifyIndex(draft.index()))
                .forEach(node -> draft.put(Kind.NODE, node, Cause.NODE_EVENT));
        return true;
    }
}
