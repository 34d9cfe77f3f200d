package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression is kept as written. Chains of operators and steps are lists, to stay within the nesting limit. */
public sealed interface Expr {
    Span span();

    record Literal(Value value, Span span) implements Expr {}

    /** A reference is a name with the constant steps after it, as in {@code var.sizes["large"]}. */
    record Reference(String root, List<Step.Key> steps, Span span) implements Expr {}

    record Traversal(Expr subject, List<Step> steps, Span span) implements Expr {}

    record Tuple(List<Expr> items, Span span) implements Expr {}

    record Mapping(List<Entry> entries, Span span) implements Expr {}

    record Call(String name, Span nameSpan, List<Expr> arguments, boolean expandLast, Span span) implements Expr {}

    record Unary(HclToken operator, Expr operand, Span span) implements Expr {}

    /**
     * An operation has operators of one precedence, applied from the left. There is one more operand than there are
     * operators.
     */
    record Operation(List<Expr> operands, List<HclToken> operators, Span span) implements Expr {}

    record Conditional(Expr condition, Expr then, Expr otherwise, Span span) implements Expr {}

    /** A {@code for} makes an object if it has a key, and a tuple if not. */
    record For(
            Loop loop,
            @Nullable Expr key,
            Expr value,
            boolean grouped,
            @Nullable Expr filter,
            Span span) implements Expr {}

    /** A template joins its parts as text. */
    record Template(List<Expr> parts, Span span) implements Expr {}

    record TemplateIf(Expr condition, Expr then, Expr otherwise, Span span) implements Expr {}

    record TemplateFor(Loop loop, Expr body, Span span) implements Expr {}

    record Entry(Expr key, Expr value) {}

    record Loop(@Nullable String keyName, String valueName, Expr collection) {}

    sealed interface Step {
        record Key(Value key, Span span) implements Step {}

        record Index(Expr key) implements Step {}

        /** A splat applies {@code each} to every item. */
        record Splat(List<Step> each) implements Step {}
    }
}
