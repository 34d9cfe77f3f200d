package dev.caravan.hcl.diagnostic;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This exception abandons the statement or expression in hand, and carries the diagnostics that say why. With no
 * diagnostics, it stands for a mistake that was already reported, such as the use of a variable that has no value.
 */
public final class DiagnosticException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Diagnostic> diagnostics;

    public DiagnosticException(List<Diagnostic> diagnostics) {
        super(null, null, false, false);
        this.diagnostics = diagnostics;
    }

    public DiagnosticException(Span span, String message, @Nullable String hint) {
        this(List.of(Diagnostic.error(span, message, hint)));
    }

    public DiagnosticException(Span span, String message) {
        this(span, message, null);
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    public void reportTo(Diagnostics problems) {
        diagnostics.forEach(problems::add);
    }
}
