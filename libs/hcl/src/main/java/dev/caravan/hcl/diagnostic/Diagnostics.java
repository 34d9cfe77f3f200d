package dev.caravan.hcl.diagnostic;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** This class gathers the errors and warnings of one file. The same mistake, met again in a loop, is kept once. */
public final class Diagnostics {
    private final Set<Diagnostic> errors = new LinkedHashSet<>();
    private final Set<Diagnostic> warnings = new LinkedHashSet<>();

    public void error(@Nullable Span span, String message) {
        error(span, message, null);
    }

    public void error(@Nullable Span span, String message, @Nullable String hint) {
        add(Diagnostic.error(span, message, hint));
    }

    public void warning(@Nullable Span span, String message) {
        add(new Diagnostic(Diagnostic.Severity.WARNING, span, message, null));
    }

    /** Throws {@link HclException} once there are too many errors to be worth reading on. */
    public void add(Diagnostic diagnostic) {
        if (diagnostic.severity() == Diagnostic.Severity.WARNING) {
            if (warnings.size() < HclLimits.ERRORS) {
                warnings.add(diagnostic);
            }
        } else if (errors.add(diagnostic) && errors.size() >= HclLimits.ERRORS) {
            throw fatal(null, "stopped after " + HclLimits.ERRORS + " errors");
        }
    }

    /** Records an error after which reading cannot go on, and returns the exception to throw. */
    public HclException fatal(@Nullable Span span, String message) {
        errors.add(Diagnostic.error(span, message, null));
        return new HclException(errors());
    }

    public boolean hasErrors() {
        return !errors.isEmpty();
    }

    /** Returns the errors in the order of their places. */
    public List<Diagnostic> errors() {
        return inOrder(errors);
    }

    public List<Diagnostic> warnings() {
        return inOrder(warnings);
    }

    public void throwIfErrors() {
        if (hasErrors()) {
            throw new HclException(errors());
        }
    }

    private static List<Diagnostic> inOrder(Set<Diagnostic> diagnostics) {
        if (diagnostics.isEmpty()) {
            return List.of();
        }
        Comparator<Span> byPlace = Comparator.comparing(
                        (Span span) -> span.source().name())
                .thenComparingInt(span -> span.inFile().start());
        return diagnostics.stream()
                .sorted((a, b) -> a.span() == null || b.span() == null
                        ? Boolean.compare(a.span() == null, b.span() == null)
                        : byPlace.compare(a.span(), b.span()))
                .toList();
    }
}
