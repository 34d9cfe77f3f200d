package dev.caravan.hcl.diagnostic;

import java.util.List;
import java.util.stream.Collectors;

/** This exception says that a file was refused. The message is the whole report, ready to show. */
public final class HclException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Diagnostic> diagnostics;

    public HclException(List<Diagnostic> diagnostics) {
        super(diagnostics.stream().map(Diagnostic::render).collect(Collectors.joining("\n\n")), null, false, false);
        this.diagnostics = List.copyOf(diagnostics);
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
