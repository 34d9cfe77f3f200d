package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Span;
import java.util.List;

/**
 * A body item is one statement of a body. JSON has only assignments: the reader's schema says which of them are blocks.
 */
public sealed interface BodyItem {
    String name();

    Span nameSpan();

    record Assignment(String name, Span nameSpan, Expr value) implements BodyItem {}

    /** {@code header} covers the name and the labels. */
    record Nested(String name, Span nameSpan, List<String> labels, Span header, List<BodyItem> items)
            implements BodyItem {}
}
