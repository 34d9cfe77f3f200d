package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.eval.LoopScope;
import dev.caravan.hcl.syntax.BodyItem;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.Optional;
import java.util.function.Function;

/** An attribute is a name with its expression, which is evaluated each time that its value is asked for. */
public final class Attribute {
    private final BodyItem.Assignment assignment;
    private final LoopScope scope;
    private final ReadContext context;

    Attribute(BodyItem.Assignment assignment, LoopScope scope, ReadContext context) {
        this.assignment = assignment;
        this.scope = scope;
        this.context = context;
    }

    public String name() {
        return assignment.name();
    }

    public Span nameSpan() {
        return assignment.nameSpan();
    }

    public Span valueSpan() {
        return assignment.value().span();
    }

    /** Returns empty if the expression has a mistake, which has been reported. HCL's null is {@link Value#NULL}. */
    public Optional<Value> value() {
        return context.attempt(valueSpan(), this::evaluate);
    }

    /**
     * Returns the value through a conversion such as {@code Value::asInt}, which may throw {@link ValueException} to
     * have a mistake reported. The result is empty after a mistake, and also for null, which means "not set".
     */
    public <T> Optional<T> as(Function<Value, T> conversion) {
        return context.attempt(valueSpan(), () -> {
            Value value = evaluate();
            return value.isNull() ? null : converted(value, conversion);
        });
    }

    Expr expression() {
        return assignment.value();
    }

    private Value evaluate() {
        Value value = context.evaluator.evaluate(assignment.value(), scope);
        // The caller will copy it, and a dynamic block may hand out one large value many times.
        context.evaluator.budget().spend(value.weight());
        return value;
    }

    private <T> T converted(Value value, Function<Value, T> conversion) {
        try {
            return conversion.apply(value);
        } catch (ValueException e) {
            throw new DiagnosticException(
                    valueSpan(), "invalid value for " + Diagnostic.quote(name()) + ": " + e.reason());
        }
    }
}
