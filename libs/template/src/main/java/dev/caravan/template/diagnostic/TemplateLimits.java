package dev.caravan.template.diagnostic;

/** These limits bound what one template may cost. docs/templates.md states each of these. */
public final class TemplateLimits {
    /** This bounds a template, its output, and any string on the way. */
    public static final int BYTES = 8 << 20;

    public static final int TOKENS = 200_000;

    /** This bounds blocks and parentheses as written, and the depth of a value. */
    public static final int NESTING = 100;

    /** This bounds blocks, parentheses and calls of templates together, while rendering. */
    public static final int DEPTH = 300;

    public static final int STEPS = 4_000_000;
    public static final int QUERIES = 1_000;

    private TemplateLimits() {}
}
