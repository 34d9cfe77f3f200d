package dev.caravan.jobspec;

import dev.caravan.jobspec.schema.Fingerprint;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;

/** This class names specifications by their content. */
public final class Specs {
    private Specs() {}

    /** Equal jobs have equal hashes, also in a later release whose model has more members. */
    public static SpecHash hash(Job job) {
        return new SpecHash(Fingerprint.ofAll(job));
    }
}
