package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.eval.WorkBudget;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** This class expands {@code dynamic "type" { for_each = ... content { ... } }} into one block for each element. */
final class DynamicBlocks {
    private static final BodySchema SCHEMA = BodySchema.builder()
            .attribute("for_each", "iterator", "labels")
            .block("content")
            .build();

    /** The caller builds something for each block, so a block costs much more than a step. */
    private static final int BLOCK = 25 * WorkBudget.STEP;

    private DynamicBlocks() {}

    static List<Block> expand(Block dynamic, List<String> labelNames) {
        ReadContext context = dynamic.body().context;
        BodyContent content = dynamic.body().content(SCHEMA);
        Attribute forEach = content.attributes().get("for_each");
        if (forEach == null || content.blocks().size() != 1) {
            String lack = forEach == null ? "\"for_each\"" : "exactly one \"content\" block";
            context.error(dynamic.span(), "a dynamic block needs " + lack, null);
            return List.of();
        }
        return context.attempt(dynamic.span(), () -> instances(dynamic, content, forEach, labelNames))
                .orElse(List.of());
    }

    private static List<Block> instances(
            Block dynamic, BodyContent content, Attribute forEach, List<String> labelNames) {
        ReadContext context = dynamic.body().context;
        String type = dynamic.labels().getFirst();
        String iterator =
                content.attribute("iterator").map(DynamicBlocks::iteratorName).orElse(type);
        HclBody template = content.blocks().getFirst().body();
        var blocks = new ArrayList<Block>();
        context.evaluator.forEach(forEach.expression(), dynamic.body().scope, (key, value) -> {
            context.evaluator.budget().spend(BLOCK);
            HclBody body = template.with(iterator, MapValue.object(Map.of("key", key, "value", value)));
            List<String> labels = content.attribute("labels")
                    .map(given ->
                            context.evaluator.evaluate(given.expression(), body.scope, all -> labels(all, context)))
                    .orElse(List.of());
            if (!SchemaReader.labelsFit(type, labelNames, labels.size(), dynamic.span(), context)) {
                throw new DiagnosticException(List.of());
            }
            blocks.add(new Block(type, labels, dynamic.span(), body));
        });
        return blocks;
    }

    private static List<String> labels(Value all, ReadContext context) {
        context.evaluator.budget().spend(all.weight());
        return all.asList().stream().map(Value::asString).toList();
    }

    private static String iteratorName(Attribute iterator) {
        return switch (iterator.expression()) {
            case Expr.Reference(String name, var steps, Span _) when steps.isEmpty() -> name;
            case Expr.Literal(Value.Str(String name), Span _) -> name;
            default -> throw new DiagnosticException(iterator.valueSpan(), "the iterator must be a single name");
        };
    }
}
