package dev.caravan.scheduler.constraints;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.caravan.model.node.Node;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A node condition compares a node's property with a value. One that cannot be read holds for no node. */
public final class NodeCondition {
    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d{1,40}(\\.\\d{1,40})?");

    private final String left;
    private final String operator;
    private final String right;
    // The right side is nearly always a literal, so this holds one entry.
    private final Map<String, Predicate<String>> testsByOperand = new HashMap<>();

    public NodeCondition(String left, String operator, String right) {
        this.left = left;
        this.operator = operator;
        this.right = right;
    }

    public boolean holds(Node node) {
        String value = NodeProperties.resolve(left, node);
        String operand = NodeProperties.resolve(right, node);
        return switch (operator) {
            case "is_set" -> value != null;
            case "is_not_set" -> value == null;
            case "!=", "not" -> !Objects.equals(value, operand);
            default ->
                value != null
                        && operand != null
                        && testsByOperand.computeIfAbsent(operand, this::test).test(value);
        };
    }

    private Predicate<String> test(String operand) {
        return switch (operator) {
            case "=", "==", "is" -> operand::equals;
            case "<" -> value -> compare(value, operand) < 0;
            case "<=" -> value -> compare(value, operand) <= 0;
            case ">" -> value -> compare(value, operand) > 0;
            case ">=" -> value -> compare(value, operand) >= 0;
            case "regexp" -> finder(operand);
            case "set_contains", "set_contains_all" -> value -> members(value).containsAll(members(operand));
            case "set_contains_any" -> value -> !Collections.disjoint(members(value), members(operand));
            case "version" -> VersionRange.lenient(operand);
            case "semver" -> VersionRange.semantic(operand);
            default -> _ -> false;
        };
    }

    private static int compare(String value, String operand) {
        return NUMBER.matches(value) && NUMBER.matches(operand)
                ? new BigDecimal(value).compareTo(new BigDecimal(operand))
                : value.compareTo(operand);
    }

    /** RE2 is the syntax that job files use, and takes linear time whatever the expression. */
    private static Predicate<String> finder(String expression) {
        try {
            Pattern pattern = Pattern.compile(expression);
            return value -> pattern.matcher(value).find();
        } catch (PatternSyntaxException unreadable) {
            return _ -> false;
        }
    }

    private static Set<String> members(String list) {
        return Arrays.stream(list.split(",", -1)).map(String::strip).collect(Collectors.toSet());
    }

    @Override
    public String toString() {
        return (left + " " + operator + " " + right).strip();
    }
}
