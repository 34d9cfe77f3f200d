package dev.caravan.ledger.state;

import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change is one record written or removed. */
public final class Change<V> {
    private final Kind<V> kind;
    private final V value;
    private final boolean removed;
    private final Cause cause;
    private volatile byte @Nullable [] json;

    /** @param value for a removal, the record's last state */
    public Change(Kind<V> kind, V value, boolean removed, Cause cause) {
        this.kind = kind;
        this.value = value;
        this.removed = removed;
        this.cause = cause;
    }

    /** A change that was stored. Nothing after a level that this build does not know may be read, so that one throws. */
    static <V> Change<V> read(Kind<V> kind, V value, boolean removed, Cause cause) {
        if (value instanceof FormatLevel level) {
            level.requireKnown();
        }
        return new Change<>(kind, value, removed, cause);
    }

    public Kind<V> kind() {
        return kind;
    }

    public V value() {
        return value;
    }

    public boolean removed() {
        return removed;
    }

    public Cause cause() {
        return cause;
    }

    /** The value's JSON. The database and Kafka both get it, and writing it is most of a commit's cost. */
    public byte[] json() {
        byte[] written = json;
        if (written == null) {
            written = Json.bytes(value);
            json = written;
        }
        return written;
    }

    public String key() {
        return kind.keyOf(value);
    }

    public Optional<JobKey> job() {
        for (Scope scope : scopes()) {
            if (scope instanceof Scope.OfJob(JobKey job)) {
                return Optional.of(job);
            }
        }
        return Optional.empty();
    }

    public List<Scope> scopes() {
        return kind.scopesOf(value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Change<?> it
                && kind == it.kind
                && value.equals(it.value)
                && removed == it.removed
                && cause == it.cause;
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, value, removed, cause);
    }

    @Override
    public String toString() {
        return cause + " " + kind + " " + key();
    }
}
