package dev.caravan.api.features.keys.edge;

import dev.caravan.api.features.keys.KeyFile;
import dev.caravan.api.features.keys.Keyring;
import dev.caravan.api.features.keys.SigningKeys;
import dev.caravan.api.features.keys.VariableCipher;
import dev.caravan.api.store.Unavailable;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.keys.SigningKeyRules;
import dev.caravan.ledger.variables.VariableRules;
import dev.caravan.model.keys.Sealed;
import dev.caravan.model.keys.SigningKey;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.variable.Variable;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/**
 * This provider gives out the keyring, on a worker thread. The active signing key doubles as the proof that a key file
 * is this cluster's: a replica that cannot open it encrypts nothing, so one with a wrong file cannot write what no
 * other can read.
 */
@Singleton
public class KeyringProvider {
    private static final int RESEALED_AT_ONCE = 32;

    private final Store store;
    private final Optional<KeyFile> file;
    private final Object changing = new Object();

    KeyringProvider(Store store, KeySettings settings) {
        this.store = store;
        this.file = settings.file().map(KeyFile::new);
    }

    /** Fails with {@link Unavailable} if the key file is missing or wrong. A new cluster gets its first keys here. */
    public <R> Uni<R> with(Function<Keyring, R> use) {
        return Uni.createFrom().item(() -> use.apply(open())).runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
    }

    /** Makes a new signing key, and encrypts every variable with the key file's first key. */
    Uni<Write.Done<SigningKey>> rotate() {
        return with(keyring -> {
            synchronized (changing) {
                catchUp();
                store.state()
                        .table(Kind.VARIABLE)
                        .all()
                        .filter(it -> !keyring.isCurrent(it.items()))
                        .gather(Gatherers.windowFixed(RESEALED_AT_ONCE))
                        .forEach(batch -> reseal(batch, keyring));
                // An older signing key is never opened again, so it need not follow.
                SigningKeys.Fresh key = SigningKeys.generate(keyring);
                return commit(
                        Write.of(draft -> SigningKeyRules.add(draft, key.id(), key.publicKey(), key.privateKey())));
            }
        });
    }

    private Keyring open() {
        KeyFile keys = file.orElseThrow(() -> new Unavailable(
                "variables and workload identities need a key file: set caravan.keys.file on every job-api"));
        SigningKey active = SigningKeyRules.active(store.state()).orElseGet(() -> first(keys));
        Keyring keyring = keys.read();
        keyring.requireKeyOf(active.privateKey(), "this cluster's data");
        return keyring;
    }

    private SigningKey first(KeyFile keys) {
        synchronized (changing) {
            catchUp();
            return SigningKeyRules.active(store.state()).orElseGet(() -> {
                keys.createIfAbsent();
                SigningKeys.Fresh key = SigningKeys.generate(keys.read());
                return commit(Write.of(draft -> SigningKeyRules.active(draft.state())
                                .orElseGet(
                                        () -> SigningKeyRules.add(draft, key.id(), key.publicKey(), key.privateKey()))))
                        .value();
            });
        }
    }

    private void reseal(List<Variable> batch, Keyring keyring) {
        Map<Variable, Sealed> resealed =
                batch.stream().collect(Collectors.toMap(it -> it, it -> VariableCipher.reseal(keyring, it)));
        commit(Write.of(draft -> {
            resealed.forEach((before, items) -> VariableRules.reseal(draft, before, items));
            return draft.index();
        }));
    }

    private void catchUp() {
        store.confirmedState().await().indefinitely();
    }

    private <R> Write.Done<R> commit(Write<R> write) {
        return store.commit(write).await().indefinitely();
    }
}
