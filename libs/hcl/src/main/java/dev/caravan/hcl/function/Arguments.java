package dev.caravan.hcl.function;

import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.eval.HclEvaluator;
import dev.caravan.hcl.eval.WorkBudget;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.value.HclType;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** This record holds the arguments of one function call. One that does not convert is blamed at its own place. */
record Arguments(
        Expr.Call call,
        List<Value> values,
        HclEvaluator evaluator,
        @Nullable Path folder) {
    int count() {
        return values.size();
    }

    Value get(int index) {
        return values.get(index);
    }

    String string(int index) {
        return as(index, Value::asString);
    }

    BigDecimal number(int index) {
        return as(index, Value::asNumber);
    }

    int integer(int index) {
        return as(index, Value::asInt);
    }

    List<Value> list(int index) {
        return as(index, Value::asList);
    }

    /** Returns the items, converted to the one type that they share. */
    List<Value> uniform(int index) {
        return as(
                index,
                value -> evaluator
                        .convert(value, new HclType.ListOf(HclType.ANY))
                        .asList());
    }

    List<String> strings(int index) {
        return as(index, value -> value.asList().stream().map(Value::asString).toList());
    }

    SortedMap<String, Value> map(int index) {
        return as(index, Value::asMap);
    }

    <T> T as(int index, Function<Value, T> conversion) {
        try {
            return conversion.apply(values.get(index));
        } catch (ValueException e) {
            throw invalid(index, e.reason());
        }
    }

    DiagnosticException invalid(int index, String reason) {
        Expr written = call.arguments().get(Math.min(index, call.arguments().size() - 1));
        return new DiagnosticException(
                written.span(), "argument " + (index + 1) + " of " + call.name() + "(): " + reason);
    }

    WorkBudget budget() {
        return evaluator.budget();
    }

    /** Pays for work that is about to be done. */
    void steps(long count) {
        budget().spend(Math.min(count, Integer.MAX_VALUE) * WorkBudget.STEP);
    }

    static Value listOf(Collection<String> texts) {
        return ListValue.list(texts.stream().map(Value::of).toList());
    }
}
