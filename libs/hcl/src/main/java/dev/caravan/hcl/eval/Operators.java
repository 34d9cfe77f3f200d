package dev.caravan.hcl.eval;

import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.syntax.HclToken;
import dev.caravan.hcl.value.HclNumbers;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.hcl.value.ValueOrder;
import java.math.BigDecimal;

/** This class evaluates the operators of arithmetic, comparison and logic. */
final class Operators {
    /** Long division, and stripping the zeros from its result, take far longer than one step. */
    private static final int LONG_ARITHMETIC = 100 * WorkBudget.STEP;

    private Operators() {}

    static Value unary(Expr.Unary unary, HclEvaluator evaluator, LoopScope scope) {
        return unary.operator() == HclToken.NOT
                ? Value.of(!evaluator.evaluate(unary.operand(), scope, Value::asBool))
                : Value.of(number(unary.operand(), evaluator, scope).negate());
    }

    static Value chain(Expr.Operation operation, HclEvaluator evaluator, LoopScope scope) {
        Expr first = operation.operands().getFirst();
        Value result = switch (operation.operators().getFirst()) {
            case AND, OR -> Value.of(evaluator.evaluate(first, scope, Value::asBool));
            case EQUAL, NOT_EQUAL -> evaluator.evaluate(first, scope);
            default -> Value.of(number(first, evaluator, scope));
        };
        for (int i = 0; i < operation.operators().size(); i++) {
            HclToken operator = operation.operators().get(i);
            Expr right = operation.operands().get(i + 1);
            result = switch (operator) {
                case AND -> Value.of(result.asBool() && evaluator.evaluate(right, scope, Value::asBool));
                case OR -> Value.of(result.asBool() || evaluator.evaluate(right, scope, Value::asBool));
                case EQUAL, NOT_EQUAL -> {
                    Value other = evaluator.evaluate(right, scope);
                    evaluator.budget().spend(Math.min(result.weight(), other.weight()));
                    yield Value.of(same(result, other) == (operator == HclToken.EQUAL));
                }
                default -> arithmetic(operator, result.asNumber(), number(right, evaluator, scope), evaluator.budget());
            };
        }
        return result;
    }

    /** Simple values avoid a record's equals, whose first call takes a short-lived command tens of milliseconds. */
    private static boolean same(Value a, Value b) {
        return a.depth() == 0 ? ValueOrder.VALUES.compare(a, b) == 0 : a.equals(b);
    }

    private static BigDecimal number(Expr expr, HclEvaluator evaluator, LoopScope scope) {
        BigDecimal number = evaluator.evaluate(expr, scope, Value::asNumber);
        if (!isSmall(number)) {
            evaluator.budget().spend(LONG_ARITHMETIC);
        }
        return number;
    }

    private static boolean isSmall(BigDecimal number) {
        return number.precision() + number.scale() <= 18;
    }

    private static Value arithmetic(HclToken operator, BigDecimal a, BigDecimal b, WorkBudget budget) {
        budget.spend(isSmall(a) ? WorkBudget.STEP : LONG_ARITHMETIC);
        return switch (operator) {
            case LESS -> Value.of(a.compareTo(b) < 0);
            case LESS_OR_EQUAL -> Value.of(a.compareTo(b) <= 0);
            case GREATER -> Value.of(a.compareTo(b) > 0);
            case GREATER_OR_EQUAL -> Value.of(a.compareTo(b) >= 0);
            case PLUS -> Value.of(a.add(b).round(HclNumbers.PRECISION));
            case MINUS -> Value.of(a.subtract(b).round(HclNumbers.PRECISION));
            case STAR -> Value.of(a.multiply(b).round(HclNumbers.PRECISION));
            case SLASH, PERCENT -> divide(operator == HclToken.PERCENT, a, b, budget);
            default -> throw new IllegalArgumentException("not arithmetic: " + operator);
        };
    }

    private static Value divide(boolean remainder, BigDecimal a, BigDecimal b, WorkBudget budget) {
        if (b.signum() == 0) {
            throw new ValueException("division by zero");
        }
        if (isSmall(a) && isSmall(b) && a.scale() == 0 && b.scale() == 0) {
            long rest = a.longValue() % b.longValue();
            if (remainder || rest == 0) {
                return Value.of(remainder ? rest : a.longValue() / b.longValue());
            }
        }
        budget.spend(2L * LONG_ARITHMETIC);
        return Value.of(remainder ? a.remainder(b) : a.divide(b, HclNumbers.QUOTIENT));
    }
}
