package dev.caravan.model.variable;

import dev.caravan.model.keys.Sealed;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A variable is stored in this form, with its items encrypted. It is never published.
 *
 * @param lock the last one taken, which may have lapsed
 */
@RecordBuilder
public record Variable(
        String namespace,
        String path,
        Sealed items,
        @Nullable VariableLock lock,
        long createIndex,
        long modifyIndex,
        long createTime,
        long modifyTime)
        implements VariableBuilder.With {

    public VariableKey key() {
        return new VariableKey(namespace, path);
    }
}
