package dev.caravan.jobspec.draft;

import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.jobspec.schema.Member;
import java.util.Optional;

/** An origin says where in a file a block was written. */
public interface Origin {
    Span header();

    /** Where the member is written, if it is; as near to the key as can be told. */
    Optional<Span> of(Member member, String key);
}
