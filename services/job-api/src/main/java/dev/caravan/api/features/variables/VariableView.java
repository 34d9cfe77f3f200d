package dev.caravan.api.features.variables;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.caravan.api.plumbing.acl.rules.Visibility;
import dev.caravan.jobspec.schema.Durations;
import dev.caravan.model.kind.Readers;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableLock;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This view shows a variable as Nomad's API does. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record VariableView(
        String namespace,
        String path,
        long createIndex,
        long modifyIndex,
        long createTime,
        long modifyTime,
        Map<String, String> items,
        @Nullable Lock lock)
        implements Visibility.WithReaders {

    /** @param id empty but for those who may act as the holder */
    public record Lock(String id, String ttl, String lockDelay) {}

    /** Shows the variable without its items. */
    public static VariableView of(Variable variable, Instant now, boolean withLockId) {
        VariableLock held = variable.lock();
        return new VariableView(
                variable.namespace(),
                variable.path(),
                variable.createIndex(),
                variable.modifyIndex(),
                variable.createTime(),
                variable.modifyTime(),
                Map.of(),
                held == null || !held.excludesAt(now)
                        ? null
                        : new Lock(
                                withLockId ? held.id() : "",
                                Durations.format(held.ttl()),
                                Durations.format(held.delay())));
    }

    /** What a conflict shows of a variable that is absent, or not the caller's to see. */
    public static VariableView blank(VariableKey key) {
        return new VariableView(key.namespace(), key.path(), 0, 0, 0, 0, Map.of(), null);
    }

    public VariableView withItems(Map<String, String> opened) {
        return new VariableView(namespace, path, createIndex, modifyIndex, createTime, modifyTime, opened, lock);
    }

    @Override
    public Readers readers() {
        return new Readers.OfVariable(new VariableKey(namespace, path));
    }

    @Override
    public String toString() {
        return "variable " + namespace + "/" + path;
    }
}
