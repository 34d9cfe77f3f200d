package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Span;
import java.util.List;

/** A body item is one statement. JSON has only assignments, and the schema says which of them are blocks. */
public sealed interface BodyItem {
    String name();

    Span nameSpan();

    record Assignment(String name, Span nameSpan, Expr value) implements BodyItem {}

    /** {@code header} covers the name and the labels. */
    record Nested(String name, Span nameSpan, List<String> labels, Span header, List<BodyItem> items)
            implements BodyItem {}
}
