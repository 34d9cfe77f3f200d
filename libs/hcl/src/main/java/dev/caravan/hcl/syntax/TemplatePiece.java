package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Span;

/**
 * A piece is a text, interpolation or directive of a string template. A template is first cut into a flat row of them,
 * since stripping and unindenting ignore how directives nest.
 */
sealed interface TemplatePiece {
    /** A text is never longer than one line of the source. */
    record Text(String text) implements TemplatePiece {}

    record Interpolation(Expr expr) implements TemplatePiece {}

    record If(Expr condition, Span span) implements TemplatePiece {}

    record For(Expr.Loop loop, Span span) implements TemplatePiece {}

    /** A closer is one of else, endif and endfor. */
    record Closer(String word, Span span) implements TemplatePiece {}
}
