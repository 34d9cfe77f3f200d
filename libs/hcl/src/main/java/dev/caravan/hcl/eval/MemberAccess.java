package dev.caravan.hcl.eval;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.NearNames;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.syntax.Expr.Step;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** This class evaluates attribute accesses, indexes and splats. */
final class MemberAccess {
    private MemberAccess() {}

    static Value follow(Value subject, List<? extends Step> steps, HclEvaluator evaluator, LoopScope scope) {
        WorkBudget budget = evaluator.budget();
        Value value = subject;
        for (Step step : steps) {
            budget.spend(WorkBudget.STEP);
            value = switch (step) {
                case Step.Key(Value key, Span span) -> member(value, key, span, budget);
                case Step.Index(Expr key) -> member(value, evaluator.evaluate(key, scope), key.span(), budget);
                case Step.Splat(List<Step> each) -> splat(value, each, evaluator, scope);
            };
        }
        return value;
    }

    private static Value member(Value subject, Value key, Span span, WorkBudget budget) {
        budget.spend(key instanceof Value.Str ? key.weight() : 0);
        try {
            return switch (subject) {
                case MapValue obj -> {
                    Value found = obj.asMap().get(key.asString());
                    if (found == null) {
                        throw unknown(
                                span,
                                "this map has no key ",
                                key.asString(),
                                obj.asMap().keySet(),
                                budget);
                    }
                    yield found;
                }
                case ListValue seq when seq.kind() != ListValue.Kind.SET -> item(seq.asList(), key.asLong(), span);
                case ListValue _ ->
                    throw new DiagnosticException(span, "a set has no indexes", "sort() makes a list of it");
                default -> throw new DiagnosticException(span, subject.describe() + " has no attributes or elements");
            };
        } catch (ValueException e) {
            throw new DiagnosticException(span, "invalid index into " + subject.describe() + ": " + e.reason());
        }
    }

    private static Value item(List<Value> items, long index, Span span) {
        if (index < 0 || index >= items.size()) {
            throw new DiagnosticException(span, "there is no index " + index + " in a list of " + items.size());
        }
        return items.get((int) index);
    }

    /** Anything but a sequence counts as a sequence of one, and null as one of none. */
    private static Value splat(Value subject, List<Step> each, HclEvaluator evaluator, LoopScope scope) {
        List<Value> items =
                subject instanceof ListValue ? subject.asList() : subject.isNull() ? List.of() : List.of(subject);
        var results = new ArrayList<Value>();
        for (Value item : items) {
            evaluator.budget().spend(WorkBudget.STEP);
            results.add(follow(item, each, evaluator, scope));
        }
        return subject instanceof ListValue seq && seq.kind() != ListValue.Kind.TUPLE
                ? ListValue.list(results)
                : ListValue.tuple(results);
    }

    static DiagnosticException unknown(
            Span span, String message, String name, Collection<String> known, WorkBudget budget) {
        long length = Math.min(name.length(), 64);
        budget.spend(Math.min(known.size(), 500) * (WorkBudget.STEP + length * length / 2));
        return new DiagnosticException(span, message + Diagnostic.quote(name), NearNames.hint(name, known));
    }
}
