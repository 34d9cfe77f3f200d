package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.HclLimits;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The parse state is shared by one file's parsers: it counts against the limits, and notes HCL1-only forms. */
final class ParseState {
    final Diagnostics problems;
    private final List<Diagnostic> onlyInHcl1 = new ArrayList<>();
    private final List<Span> keptAsText = new ArrayList<>();
    private int tokens;
    private long rereadsLeft;
    int depth;

    ParseState(SourceText source, Diagnostics problems) {
        this.problems = problems;
        this.rereadsLeft =
                Math.min(2L * HclLimits.FILE_SIZE, 64L * source.text().length());
        if (source.text().length() > HclLimits.FILE_SIZE) {
            throw problems.fatal(
                    null, source.name() + " is too large: the limit is " + (HclLimits.FILE_SIZE >> 20) + " MiB");
        }
    }

    void count(SourceText source, int at) {
        if (++tokens > HclLimits.TOKENS) {
            throw problems.fatal(
                    source.span(at, at), "the file is too long: the limit is " + HclLimits.TOKENS + " tokens");
        }
    }

    void enter(SourceText source, int at) {
        if (++depth > HclLimits.NESTING) {
            throw problems.fatal(
                    source.span(at, at), "this is nested too deeply: the limit is " + HclLimits.NESTING + " levels");
        }
    }

    void leave() {
        depth--;
    }

    int tokens() {
        return tokens;
    }

    /** Going back over text is rationed, since doing it without end would take exponential time. */
    boolean mayReread(int characters) {
        rereadsLeft -= characters + 128L;
        return rereadsLeft >= 0;
    }

    void tolerate(Diagnostic errorInHcl2) {
        if (onlyInHcl1.size() < HclLimits.ERRORS) {
            onlyInHcl1.add(errorInHcl2);
        }
    }

    void keepAsText(Span span, Diagnostic errorInHcl2) {
        tolerate(errorInHcl2);
        keptAsText.add(span);
    }

    /** A file with variables or locals cannot be HCL1, so there a doubtful form is a mistake and not a habit. */
    void finish(List<BodyItem> items) {
        if (!onlyInHcl1.isEmpty()) {
            if (items.stream()
                    .anyMatch(item -> Set.of("variable", "variables", "locals").contains(item.name()))) {
                onlyInHcl1.forEach(problems::add);
            } else {
                keptAsText.forEach(
                        span -> problems.warning(span, "this is not HCL2, so it is kept as text, as in HCL1"));
            }
        }
        problems.throwIfErrors();
    }

    void finishStrictly() {
        onlyInHcl1.forEach(problems::add);
        problems.throwIfErrors();
    }
}
