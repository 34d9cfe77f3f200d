package dev.caravan.model.eval;

import java.net.URI;
import java.time.Instant;

/**
 * The lease says which scheduler is the active one.
 *
 * @param grantIndex the commit that began this epoch
 * @param planSequence the last plan of this epoch that was decided
 */
public record Lease(long epoch, URI url, String process, Instant grantedAt, long grantIndex, long planSequence) {
    public static final String KEY = "scheduler";

    public Lease decided(long sequence) {
        return new Lease(epoch, url, process, grantedAt, grantIndex, sequence);
    }
}
