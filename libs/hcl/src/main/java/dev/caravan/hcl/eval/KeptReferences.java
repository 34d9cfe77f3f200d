package dev.caravan.hcl.eval;

import dev.caravan.hcl.diagnostic.Span;

/** This class writes a reference that is left for someone else to resolve later. */
final class KeptReferences {
    private static final int MOST_SPACES = 64;

    private KeptReferences() {}

    /**
     * Returns the reference as written, in {@code ${...}}. Spaces between it and its own braces are kept, as Nomad
     * does.
     */
    static String text(Span reference) {
        String source = reference.source().text();
        int start = reference.start();
        while (start > Math.max(0, reference.start() - MOST_SPACES) && source.charAt(start - 1) == ' ') {
            start--;
        }
        int end = reference.end();
        while (end < Math.min(source.length(), reference.end() + MOST_SPACES) && source.charAt(end) == ' ') {
            end++;
        }
        boolean opened = source.startsWith("${", start - 2);
        boolean closed = opened && source.startsWith("}", end);
        return "${" + source.substring(opened ? start : reference.start(), closed ? end : reference.end()) + "}";
    }
}
