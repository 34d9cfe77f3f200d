package dev.caravan.hcl.eval;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueWeights;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This class evaluates the {@code for} expression and the {@code for} directive. */
final class Loops {
    private Loops() {}

    static Value collect(Expr.For each, HclEvaluator evaluator, LoopScope scope) {
        Expr keyExpr = each.key();
        if (keyExpr == null) {
            var items = new ArrayList<Value>();
            run(
                    each.loop(),
                    each.filter(),
                    evaluator,
                    scope,
                    inner -> items.add(evaluator.evaluate(each.value(), inner)));
            return ListValue.tuple(items);
        }
        var groups = new HashMap<String, List<Value>>();
        run(each.loop(), each.filter(), evaluator, scope, inner -> {
            String key = evaluator.key(keyExpr, inner);
            evaluator.budget().spend(2L * WorkBudget.STEP);
            List<Value> group = groups.computeIfAbsent(key, _ -> new ArrayList<>(1));
            if (!group.isEmpty() && !each.grouped()) {
                throw new DiagnosticException(
                        keyExpr.span(),
                        "two items have the key " + Diagnostic.quote(key),
                        "\"...\" after the value groups the items that share a key");
            }
            group.add(evaluator.evaluate(each.value(), inner));
        });
        var entries = new HashMap<String, Value>();
        groups.forEach((key, group) -> entries.put(key, each.grouped() ? ListValue.tuple(group) : group.getFirst()));
        return MapValue.object(entries);
    }

    static Value join(Expr.TemplateFor each, HclEvaluator evaluator, LoopScope scope) {
        var parts = new ArrayList<String>();
        run(each.loop(), null, evaluator, scope, inner -> {
            parts.add(evaluator.evaluate(each.body(), inner).asString());
            evaluator.budget().spend(2L * parts.getLast().length());
        });
        return joined(parts);
    }

    static Value joined(List<String> parts) {
        long length = 0;
        for (String part : parts) {
            length += part.length();
        }
        ValueWeights.check(ValueWeights.ofText(length), 0);
        return Value.of(String.join("", parts));
    }

    private static void run(
            Expr.Loop loop, @Nullable Expr filter, HclEvaluator evaluator, LoopScope scope, Consumer<LoopScope> body) {
        String keyName = loop.keyName();
        evaluator.forEach(loop.collection(), scope, (key, value) -> {
            evaluator.budget().spend(WorkBudget.STEP);
            LoopScope inner = (keyName == null ? scope : scope.with(keyName, key)).with(loop.valueName(), value);
            if (filter == null || evaluator.evaluate(filter, inner, Value::asBool)) {
                body.accept(inner);
            }
        });
    }
}
