package dev.caravan.hcl.eval;

import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.value.Value;
import java.util.List;
import java.util.Set;

/** A function provider has all functions of an evaluator but {@code try}, {@code can} and {@code convert}. */
public interface FunctionProvider {
    Set<String> names();

    /** Throws {@code ValueException} or {@code DiagnosticException} if the arguments do not suit. */
    Value call(Expr.Call call, List<Value> arguments, HclEvaluator evaluator);
}
