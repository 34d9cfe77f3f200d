package dev.caravan.ledger.keys;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.keys.Sealed;
import dev.caravan.model.keys.SigningKey;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import java.util.Comparator;
import java.util.Optional;

/** These rules add and retire the keys that sign workload identities. */
public final class SigningKeyRules {
    private static final Comparator<SigningKey> BY_AGE = Comparator.comparingLong(SigningKey::createIndex);

    private SigningKeyRules() {}

    /** The key that signs new identities. */
    public static Optional<SigningKey> active(State state) {
        return state.table(Kind.SIGNING_KEY).all().max(BY_AGE);
    }

    public static SigningKey add(Draft draft, String id, String publicKey, Sealed privateKey) {
        var key = new SigningKey(id, publicKey, privateKey, draft.index(), Nanos.of(draft.now()));
        draft.put(Kind.SIGNING_KEY, key, Cause.INTERNAL);
        return key;
    }

    /** @param force even though allocations that may hold identities signed by it still run */
    public static SigningKey remove(Draft draft, String id, boolean force) {
        var keys = draft.state().table(Kind.SIGNING_KEY);
        SigningKey key = keys.get(id).orElseThrow(() -> Refusal.notFound("key"));
        SigningKey successor = keys.all()
                .filter(it -> it.createIndex() > key.createIndex())
                .min(BY_AGE)
                .orElseThrow(() -> Refusal.invalid("the active key cannot be removed: rotate first"));
        long holders = draft.state()
                .table(Kind.ALLOCATION)
                .all()
                .filter(it -> !it.clientStatus().isTerminal() && it.createIndex() <= successor.createIndex())
                .count();
        if (holders > 0 && !force) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    holders
                            + " running allocations may hold identities that this key signed: replace them, or use force");
        }
        draft.remove(Kind.SIGNING_KEY, key, Cause.INTERNAL);
        return key;
    }
}
