package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.eval.WorkBudget;
import dev.caravan.hcl.syntax.BodyItem;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.syntax.JsonKeys;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * This class reads {@code type = value} as blocks: all of JSON's blocks, HCL1's {@code resources = { ... }}, and
 * computed ones such as {@code meta = var.labels}. Each label is a level of keys, and a list at any level gives several
 * blocks.
 */
final class AssignedBlocks {
    private final String type;
    private final int labelCount;
    private final HclBody parent;
    private final List<Block> blocks = new ArrayList<>();

    private AssignedBlocks(String type, int labelCount, HclBody parent) {
        this.type = type;
        this.labelCount = labelCount;
        this.parent = parent;
    }

    static List<Block> read(BodyItem.Assignment assignment, int labelCount, HclBody parent) {
        var reader = new AssignedBlocks(assignment.name(), labelCount, parent);
        reader.descend(assignment.value(), List.of(), assignment.nameSpan());
        return reader.blocks;
    }

    private void descend(Expr expr, List<String> labels, Span header) {
        parent.context.spend(header, 2L * WorkBudget.STEP);
        switch (expr) {
            case Expr.Tuple tuple -> tuple.items().forEach(item -> descend(item, labels, header));
            case Expr.Mapping mapping -> object(written(mapping), labels, header);
            case Expr.Literal(Value.Null _, Span _) -> {}
            case Expr.Literal(ListValue seq, Span span) ->
                seq.asList().forEach(item -> descend(new Expr.Literal(item, span), labels, header));
            case Expr.Literal(MapValue obj, Span span) -> object(computed(obj, span), labels, header);
            case Expr.Literal(Value other, Span span) ->
                parent.context.error(
                        span,
                        Diagnostic.quote(type) + " is a block, but this is " + other.describe(),
                        parent.json ? "write an object" : "write " + type + " { ... }");
            default ->
                parent.context
                        .attempt(expr.span(), () -> parent.context.evaluator.evaluate(expr, parent.scope))
                        .ifPresent(value -> descend(new Expr.Literal(value, expr.span()), labels, header));
        }
    }

    private void object(List<BodyItem.Assignment> members, List<String> labels, Span header) {
        parent.context.spend(header, 2L * WorkBudget.STEP * members.size());
        if (labels.size() == labelCount) {
            blocks.add(new Block(type, labels, header, parent.nested(List.copyOf(members), header)));
            return;
        }
        for (BodyItem.Assignment member : members) {
            if (!parent.isComment(member)) {
                var longer = new ArrayList<>(labels);
                longer.add(member.name());
                descend(member.value(), longer, member.nameSpan());
            }
        }
    }

    private List<BodyItem.Assignment> written(Expr.Mapping mapping) {
        var members = new ArrayList<BodyItem.Assignment>();
        for (Expr.Entry entry : mapping.entries()) {
            Expr key = entry.key();
            // An object within a JSON string's interpolation is native syntax.
            Optional<String> name = parent.json && !mapping.span().source().isEmbedded()
                    ? Optional.of(JsonKeys.name(key))
                    : evaluated(key);
            name.ifPresent(found -> members.add(new BodyItem.Assignment(found, key.span(), entry.value())));
        }
        return members;
    }

    private Optional<String> evaluated(Expr key) {
        return parent.context.attempt(
                key.span(), () -> parent.context.evaluator.evaluate(key, parent.scope, Value::asString));
    }

    private static List<BodyItem.Assignment> computed(MapValue obj, Span span) {
        var members = new ArrayList<BodyItem.Assignment>();
        obj.asMap()
                .forEach((name, value) ->
                        members.add(new BodyItem.Assignment(name, span, new Expr.Literal(value, span))));
        return members;
    }
}
