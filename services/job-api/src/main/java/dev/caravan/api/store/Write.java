package dev.caravan.api.store;

import dev.caravan.ledger.state.Draft;
import dev.caravan.model.id.JobKey;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A write is a change that someone wants committed.
 *
 * @param job the job of which it may make a version. Two such writes never share a commit, since they would share a
 *     {@code JobModifyIndex} and a later {@code -check-index} could not tell them apart
 * @param blobs stored with it, unless it is refused
 */
public record Write<R>(@Nullable JobKey job, List<Blob> blobs, Function<Draft, R> rule) {
    /** @param index the cluster's index once it was durable */
    public record Done<R>(R value, long index) {}

    public static <R> Write<R> of(Function<Draft, R> rule) {
        return new Write<>(null, List.of(), rule);
    }

    public static <R> Write<R> toJob(JobKey job, Function<Draft, R> rule) {
        return new Write<>(job, List.of(), rule);
    }
}
