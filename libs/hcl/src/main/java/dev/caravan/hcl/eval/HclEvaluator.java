package dev.caravan.hcl.eval;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.HclLimits;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.value.HclType;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.hcl.value.ValueWeights;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The evaluator computes expressions. It throws {@link DiagnosticException} or {@link HclLimits.Exceeded}. */
public final class HclEvaluator {
    /** A failure that {@code try} swallows has still cost the time to throw it. */
    private static final int FAILURE = 64 * WorkBudget.STEP;

    private final DeclaredNames variables = new DeclaredNames("variable");
    private final DeclaredNames locals = new DeclaredNames("local");
    private final FunctionProvider functions;
    private final Predicate<String> keptRoots;
    private final WorkBudget budget;

    public HclEvaluator(FunctionProvider functions, Predicate<String> keptRoots, WorkBudget budget) {
        this.functions = functions;
        this.keptRoots = keptRoots;
        this.budget = budget;
    }

    public DeclaredNames variables() {
        return variables;
    }

    public DeclaredNames locals() {
        return locals;
    }

    public WorkBudget budget() {
        return budget;
    }

    public Value evaluate(Expr expr, LoopScope scope) {
        budget.spend(WorkBudget.STEP);
        if (expr instanceof Expr.Literal literal) {
            return literal.value();
        }
        try {
            return compute(expr, scope);
        } catch (ValueException e) {
            throw new DiagnosticException(expr.span(), e.reason());
        }
    }

    /** Evaluates and converts, blaming the expression if its value does not suit. */
    public <T> T evaluate(Expr expr, LoopScope scope, Function<Value, T> conversion) {
        Value value = evaluate(expr, scope);
        try {
            return conversion.apply(value);
        } catch (ValueException e) {
            throw new DiagnosticException(expr.span(), e.reason());
        }
    }

    /** Gives each key and value of a collection. A list's keys are its indexes, and a set's are its values. */
    public void forEach(Expr collection, LoopScope scope, BiConsumer<Value, Value> action) {
        switch (evaluate(collection, scope)) {
            case MapValue obj -> obj.asMap().forEach((key, value) -> action.accept(Value.of(key), value));
            case ListValue seq -> {
                int index = 0;
                for (Value item : seq.asList()) {
                    action.accept(seq.kind() == ListValue.Kind.SET ? item : Value.of(index++), item);
                }
            }
            case Value other ->
                throw new DiagnosticException(
                        collection.span(), "a list or a map is required to loop over, but this is " + other.describe());
        }
    }

    private Value compute(Expr expr, LoopScope scope) {
        return switch (expr) {
            case Expr.Literal literal -> literal.value();
            case Expr.Reference reference -> reference(reference, scope);
            case Expr.Template template -> template(template, scope);
            case Expr.Tuple tuple -> ListValue.tuple(all(tuple.items(), item -> evaluate(item, scope)));
            case Expr.Mapping mapping -> mapping(mapping, scope);
            case Expr.Call call -> call(call, scope);
            case Expr.Traversal path -> MemberAccess.follow(evaluate(path.subject(), scope), path.steps(), this, scope);
            case Expr.Unary unary -> Operators.unary(unary, this, scope);
            case Expr.Operation operation -> Operators.chain(operation, this, scope);
            case Expr.Conditional conditional -> conditional(conditional, scope);
            case Expr.For each -> Loops.collect(each, this, scope);
            case Expr.TemplateFor each -> Loops.join(each, this, scope);
            case Expr.TemplateIf choice ->
                evaluate(
                        evaluate(choice.condition(), scope, Value::asBool) ? choice.then() : choice.otherwise(), scope);
        };
    }

    private Value reference(Expr.Reference reference, LoopScope scope) {
        List<Expr.Step.Key> steps = reference.steps();
        budget.spend(reference.span().end() - reference.span().start());
        Value bound = scope.find(reference.root());
        if (bound != null) {
            return MemberAccess.follow(bound, steps, this, scope);
        }
        DeclaredNames namespace = switch (reference.root()) {
            case "var" -> variables;
            case "local" -> locals;
            default -> null;
        };
        if (namespace == null) {
            if (!keptRoots.test(reference.root())) {
                throw new DiagnosticException(
                        reference.span(), "there is nothing named " + Diagnostic.quote(reference.root()));
            }
            String text = KeptReferences.text(reference.span());
            budget.spendOnText(text.length());
            return Value.of(text);
        }
        if (steps.isEmpty()) {
            return namespace.whole(budget);
        }
        Value named = namespace.get(steps.getFirst().key().asString(), reference.span(), budget);
        return MemberAccess.follow(named, steps.subList(1, steps.size()), this, scope);
    }

    private Value template(Expr.Template template, LoopScope scope) {
        List<String> parts = all(template.parts(), part -> {
            String text = evaluate(part, scope, Value::asString);
            budget.spend(2L * text.length());
            return text;
        });
        return Loops.joined(parts);
    }

    private Value mapping(Expr.Mapping mapping, LoopScope scope) {
        var entries = new HashMap<String, Value>();
        for (var entry : all(mapping.entries(), e -> Map.entry(key(e.key(), scope), evaluate(e.value(), scope)))) {
            entries.put(entry.getKey(), entry.getValue());
        }
        budget.spend(2L * WorkBudget.STEP);
        return MapValue.object(entries);
    }

    String key(Expr expr, LoopScope scope) {
        String key = evaluate(expr, scope, Value::asString);
        budget.spend(key.length());
        return key;
    }

    /** Goes on after a failure, since the mistakes of neighbours are independent. */
    private <T, R> List<R> all(List<T> parts, Function<T, R> evaluation) {
        var results = new ArrayList<R>(parts.size());
        List<Diagnostic> failures = null;
        for (T part : parts) {
            try {
                results.add(evaluation.apply(part));
            } catch (DiagnosticException mistake) {
                budget.spend(FAILURE);
                failures = failures == null ? new ArrayList<>() : failures;
                failures.addAll(mistake.diagnostics());
                if (failures.size() >= HclLimits.ERRORS) {
                    break;
                }
            }
        }
        if (failures != null) {
            throw new DiagnosticException(failures);
        }
        return results;
    }

    /** The other arm only lends its type, so that {@code true ? 1 : "a"} is a string. Its mistakes do not count. */
    private Value conditional(Expr.Conditional conditional, LoopScope scope) {
        boolean truth = evaluate(conditional.condition(), scope, Value::asBool);
        Value chosen = evaluate(truth ? conditional.then() : conditional.otherwise(), scope);
        if (chosen instanceof Value.Str || chosen.isNull()) {
            return chosen;
        }
        try {
            Value other = evaluate(truth ? conditional.otherwise() : conditional.then(), scope);
            if (chosen.depth() == 0 && chosen.getClass() == other.getClass()) {
                return chosen;
            }
            budget.spend(4 * (chosen.weight() + other.weight()));
            return HclType.common(List.of(chosen, other)).convert(chosen);
        } catch (DiagnosticException | ValueException _) {
            budget.spend(FAILURE);
            return chosen;
        }
    }

    private Value call(Expr.Call call, LoopScope scope) {
        return switch (call.name()) {
            case "try" -> firstThatWorks(call, scope);
            case "can" -> Value.of(works(arguments(call, 1).getFirst(), scope));
            case "convert" -> {
                HclType type = TypeExpressions.read(arguments(call, 2).getLast(), this);
                yield evaluate(call.arguments().getFirst(), scope, value -> convert(value, type));
            }
            default -> function(call, scope);
        };
    }

    public Value convert(Value value, HclType type) {
        budget.spend(value.weight());
        Value converted = type.convert(value);
        budget.spend(converted.weight());
        return converted;
    }

    private static List<Expr> arguments(Expr.Call call, int count) {
        if (call.arguments().size() != count || call.expandLast()) {
            throw new DiagnosticException(
                    call.span(), call.name() + "() takes " + count + (count == 1 ? " argument" : " arguments"));
        }
        return call.arguments();
    }

    private Value function(Expr.Call call, LoopScope scope) {
        if (!functions.names().contains(call.name())) {
            throw MemberAccess.unknown(
                    call.nameSpan(), "there is no function named ", call.name(), functions.names(), budget);
        }
        List<Value> arguments = all(call.arguments(), argument -> evaluate(argument, scope));
        if (call.expandLast()) {
            List<Value> expanded = arguments.removeLast().asList();
            budget.spend((long) ValueWeights.SLOT * expanded.size());
            arguments.addAll(expanded);
        }
        return functions.call(call, arguments, this);
    }

    private Value firstThatWorks(Expr.Call call, LoopScope scope) {
        var last = new DiagnosticException(call.span(), "try() takes at least 1 argument");
        for (Expr argument : call.arguments()) {
            try {
                return evaluate(argument, scope);
            } catch (DiagnosticException mistake) {
                budget.spend(FAILURE);
                last = mistake;
            }
        }
        throw last;
    }

    private boolean works(Expr expr, LoopScope scope) {
        try {
            evaluate(expr, scope);
            return true;
        } catch (DiagnosticException _) {
            budget.spend(FAILURE);
            return false;
        }
    }
}
