package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.value.Value;

/**
 * This class reads a JSON key as a name. A key is a template when its object is a value, but plain text when the object
 * turns out to be a body.
 */
public final class JsonKeys {
    private JsonKeys() {}

    /** A key that was parsed as a template has the decoded key as its whole source. */
    public static String name(Expr key) {
        SourceText source = key.span().source();
        return !source.isEmbedded() && key instanceof Expr.Literal(Value.Str(String text), Span _)
                ? text
                : source.text();
    }
}
