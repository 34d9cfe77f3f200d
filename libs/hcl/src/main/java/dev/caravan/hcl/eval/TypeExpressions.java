package dev.caravan.hcl.eval;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.HclException;
import dev.caravan.hcl.diagnostic.NearNames;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.syntax.HclParser;
import dev.caravan.hcl.value.HclType;
import dev.caravan.hcl.value.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;

/** This class reads an expression such as {@code list(object({ port = number }))} as a type. */
public final class TypeExpressions {
    private static final List<String> NAMES =
            List.of("string", "number", "bool", "any", "list", "set", "map", "tuple", "object");

    private TypeExpressions() {}

    public static HclType read(Expr expr, HclEvaluator evaluator) {
        evaluator.budget().spend(WorkBudget.STEP);
        return switch (expr) {
            case Expr.Reference(String name, var steps, Span span) when steps.isEmpty() -> named(name, span);
            case Expr.Call call when call.arguments().size() == 1 -> constructed(call, evaluator);
            // JSON has no other way to write a type.
            case Expr.Literal(Value.Str(String text), Span span) -> {
                evaluator.budget().spend((long) WorkBudget.STEP * text.length());
                yield read(parse(text, span), evaluator);
            }
            default -> throw notAType(expr.span());
        };
    }

    private static DiagnosticException notAType(Span span) {
        return new DiagnosticException(
                span, "this is not a type", "types are written like string, number or list(string)");
    }

    private static Expr parse(String text, Span span) {
        if (span.source().isEmbedded()) {
            throw notAType(span);
        }
        try {
            return HclParser.expression(SourceText.embedded(text, span));
        } catch (HclException e) {
            throw new DiagnosticException(e.diagnostics());
        }
    }

    private static HclType named(String name, Span span) {
        return switch (name) {
            case "string" -> HclType.STRING;
            case "number" -> HclType.NUMBER;
            case "bool" -> HclType.BOOL;
            case "any" -> HclType.ANY;
            case "list" -> new HclType.ListOf(HclType.ANY);
            case "map" -> new HclType.MapOf(HclType.ANY);
            default -> throw unknown(name, span);
        };
    }

    private static HclType constructed(Expr.Call call, HclEvaluator evaluator) {
        Expr argument = call.arguments().getFirst();
        return switch (call.name()) {
            case "list" -> new HclType.ListOf(read(argument, evaluator));
            case "set" -> new HclType.SetOf(read(argument, evaluator));
            case "map" -> new HclType.MapOf(read(argument, evaluator));
            case "tuple" -> {
                if (!(argument instanceof Expr.Tuple tuple)) {
                    throw new DiagnosticException(
                            argument.span(), "tuple() takes a list of types, as in tuple([string, number])");
                }
                yield new HclType.TupleOf(tuple.items().stream()
                        .map(item -> read(item, evaluator))
                        .toList());
            }
            case "object" -> object(argument, evaluator);
            default -> throw unknown(call.name(), call.nameSpan());
        };
    }

    private static HclType object(Expr argument, HclEvaluator evaluator) {
        if (!(argument instanceof Expr.Mapping mapping)) {
            throw new DiagnosticException(
                    argument.span(), "object() takes names and types, as in object({ port = number })");
        }
        var attributes = new LinkedHashMap<String, HclType>();
        var defaults = new HashMap<String, Value>();
        for (Expr.Entry entry : mapping.entries()) {
            String name = evaluator.key(entry.key(), LoopScope.EMPTY);
            Expr type = entry.value();
            if (type instanceof Expr.Call call && call.name().equals("optional")) {
                List<Expr> parts = call.arguments();
                if (parts.isEmpty() || parts.size() > 2) {
                    throw new DiagnosticException(call.span(), "optional() takes a type, and perhaps a default");
                }
                type = parts.getFirst();
                defaults.put(
                        name, parts.size() == 2 ? evaluator.evaluate(parts.getLast(), LoopScope.EMPTY) : Value.NULL);
            }
            attributes.put(name, read(type, evaluator));
        }
        return new HclType.ObjectOf(attributes, defaults);
    }

    private static DiagnosticException unknown(String name, Span span) {
        return NAMES.contains(name)
                ? notAType(span)
                : new DiagnosticException(
                        span, "there is no type named " + Diagnostic.quote(name), NearNames.hint(name, NAMES));
    }
}
