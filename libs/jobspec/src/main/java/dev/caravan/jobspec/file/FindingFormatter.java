package dev.caravan.jobspec.file;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.draft.JobFinding;
import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Origin;
import dev.caravan.jobspec.schema.Member;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A finding formatter shows findings at their places in a file, in the words of that file's form. */
public enum FindingFormatter {
    IN_HCL,
    IN_API_JSON;

    /** In the order of their places. A mistake in a block that several others inherit is shown once. */
    public List<Diagnostic> errors(JobFindings findings) {
        var errors = new ArrayList<Diagnostic>();
        var seen = new HashSet<Diagnostic>();
        for (JobFinding finding : findings.problems()) {
            Diagnostic error = error(finding);
            if (seen.add(Diagnostic.error(error.span(), finding.message(), null))) {
                errors.add(error);
            }
        }
        errors.sort(Comparator.comparingInt(
                error -> error.span() == null ? 0 : error.span().start()));
        if (findings.isFull()) {
            errors.add(Diagnostic.error(null, "stopped after " + JobFindings.MOST + " problems", null));
        }
        return errors;
    }

    public Diagnostic error(JobFinding finding) {
        String text = this == IN_HCL ? finding.inHclTerms() : finding.inJsonTerms();
        return Diagnostic.error(written(finding).orElseGet(() -> nearestHeader(finding.block())), text, null);
    }

    public List<String> warnings(JobFindings findings) {
        return findings.warnings().stream()
                .map(this::error)
                .map(FindingFormatter::oneLine)
                .toList();
    }

    public static String oneLine(Diagnostic diagnostic) {
        return diagnostic.span() == null ? diagnostic.message() : diagnostic.span() + ": " + diagnostic.message();
    }

    /** Where the member is set: in its own block, or in an outer block of the same name that it was inherited from. */
    static Optional<Span> written(JobFinding finding) {
        Member member = finding.member();
        if (member == null) {
            return Optional.empty();
        }
        Optional<Span> place = in(finding.block(), member, finding.key());
        Member via = finding.block().via();
        for (BlockDraft outer = finding.block().parent();
                place.isEmpty() && outer != null && via != null;
                outer = outer.parent()) {
            Member lender = outer.shape().inHcl(via.hclName());
            if (lender != null
                    && outer.get(lender) instanceof BlockDraft lent
                    && lent.shape().equals(finding.block().shape())) {
                place = in(lent, member, finding.key());
            }
        }
        return place;
    }

    private static Optional<Span> in(BlockDraft block, Member member, String key) {
        Origin origin = block.origin();
        return origin == null ? Optional.empty() : origin.of(member, key);
    }

    private static @Nullable Span nearestHeader(BlockDraft block) {
        for (BlockDraft at = block; at != null; at = at.parent()) {
            Origin origin = at.origin();
            if (origin != null) {
                return origin.header();
            }
        }
        return null;
    }
}
