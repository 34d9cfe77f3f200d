package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.HclException;
import dev.caravan.hcl.diagnostic.NearNames;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.eval.HclEvaluator;
import dev.caravan.hcl.eval.LoopScope;
import dev.caravan.hcl.eval.TypeExpressions;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.syntax.HclParser;
import dev.caravan.hcl.syntax.ReferenceFinder;
import dev.caravan.hcl.value.HclType;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This class gives each declared variable its value, converted to its type and checked by its rules. */
final class VariablesEvaluator {
    private static final BodySchema VARIABLE = BodySchema.builder()
            .attribute("type", "default", "description")
            .block("validation")
            .build();
    private static final BodySchema VALIDATION =
            BodySchema.builder().attribute("condition", "error_message").build();

    private record Declaration(
            String name,
            Span span,
            @Nullable Attribute type,
            @Nullable Attribute fallback,
            List<Block> rules) {}

    private final HclInputs inputs;
    private final ReadContext context;
    private final HclEvaluator evaluator;
    private final Map<String, Declaration> declarations = new LinkedHashMap<>();
    private final Map<String, Attribute> fromFiles = new HashMap<>();

    private VariablesEvaluator(HclInputs inputs, ReadContext context) {
        this.inputs = inputs;
        this.context = context;
        this.evaluator = context.evaluator;
    }

    static void evaluateAll(BodyContent declared, HclInputs inputs, ReadContext context) {
        var variables = new VariablesEvaluator(inputs, context);
        declared.blocks().forEach(variables::declare);
        inputs.varFiles().forEach(variables::readFile);
        inputs.flags().keySet().forEach(name -> variables.checkDeclared(name, null));
        var evaluated = new ArrayList<Declaration>();
        for (Declaration variable : variables.declarations.values()) {
            context.attempt(variable.span(), () -> variables.value(variable)).ifPresent(value -> {
                context.evaluator.variables().set(variable.name(), value);
                evaluated.add(variable);
            });
        }

        evaluated.forEach(variable -> variable.rules().forEach(rule -> variables.check(variable, rule)));
    }

    private void declare(Block block) {
        if (block.type().equals("variable")) {
            BodyContent content = block.body().content(VARIABLE);
            Map<String, Attribute> given = content.attributes();
            add(new Declaration(
                    block.labels().getFirst(),
                    block.span(),
                    given.get("type"),
                    given.get("default"),
                    content.blocks()));
        } else if (block.type().equals("variables")) {
            block.body()
                    .attributes()
                    .forEach((name, value) -> add(new Declaration(name, value.nameSpan(), null, value, List.of())));
        }
    }

    private void add(Declaration variable) {
        if (evaluator.variables().declare(variable.name())) {
            declarations.put(variable.name(), variable);
        } else {
            context.error(
                    variable.span(), "the variable " + Diagnostic.quote(variable.name()) + " is declared twice", null);
        }
    }

    private void readFile(SourceText source) {
        var problems = new Diagnostics();
        HclParser.File file = HclParser.values(source, problems);
        problems.warnings().forEach(context.problems::add);
        var body = new HclBody(file.items(), source.span(0, 0), file.json(), LoopScope.EMPTY, context);
        body.attributes().forEach((name, attribute) -> {
            checkDeclared(name, attribute.nameSpan());
            fromFiles.put(name, attribute);
        });
    }

    private void checkDeclared(String name, @Nullable Span span) {
        if (!declarations.containsKey(name)) {
            context.problems.error(
                    span,
                    "a value is given for the variable " + Diagnostic.quote(name) + ", which is not declared",
                    NearNames.hint(name, declarations.keySet()));
        }
    }

    private Value value(Declaration variable) {
        String name = variable.name();
        HclType declared = variable.type() == null
                ? null
                : TypeExpressions.read(variable.type().expression(), evaluator);
        Value fallback = variable.fallback() == null
                ? null
                : typed(name, variable.fallback().expression(), declared);
        // With no type, a simple default lends its own: "-var copies=3" is then a number.
        HclType type = declared == null && fallback != null && fallback.depth() == 0
                ? HclType.common(List.of(fallback))
                : declared;
        boolean structured = type == null ? fallback != null : !(type instanceof HclType.Simple);
        String flag = inputs.flags().get(name);
        if (flag != null) {
            return typed(name, fromText(SourceText.of("<value of " + name + ">", flag), flag, structured), type);
        }
        Attribute inFile = fromFiles.get(name);
        if (inFile != null) {
            return typed(name, inFile.expression(), type);
        }
        String inherited = inputs.environment().get(name);
        if (inherited != null) {
            SourceText source = SourceText.of("<value of " + name + " in the environment>", inherited);
            return typed(name, fromText(source, inherited, structured), type);
        }
        if (fallback == null) {
            throw new DiagnosticException(
                    variable.span(),
                    "the variable " + Diagnostic.quote(name) + " has no value",
                    "give it one, or declare a default");
        }
        return fallback;
    }

    /** Text for a simple type is taken as it stands, so that a shell user need not quote it twice. */
    private static Expr fromText(SourceText source, String text, boolean structured) {
        try {
            return structured
                    ? HclParser.expression(source)
                    : new Expr.Literal(
                            Value.of(text), source.span(0, source.text().length()));
        } catch (HclException e) {
            throw new DiagnosticException(e.diagnostics());
        }
    }

    private Value typed(String name, Expr expr, @Nullable HclType type) {
        for (String root : List.of("var", "local")) {
            List<Expr.Reference> references = ReferenceFinder.to(root, expr);
            if (!references.isEmpty()) {
                throw new DiagnosticException(
                        references.getFirst().span(),
                        "the value of a variable cannot use variables or locals",
                        "compute it in a locals block");
            }
        }
        Value value = evaluator.evaluate(expr, LoopScope.EMPTY);
        try {
            return type == null ? value : evaluator.convert(value, type);
        } catch (ValueException e) {
            throw new DiagnosticException(
                    expr.span(), "invalid value for the variable " + Diagnostic.quote(name) + ": " + e.reason());
        }
    }

    private void check(Declaration variable, Block rule) {
        BodyContent content = rule.body().content(VALIDATION);
        Attribute condition = content.attributes().get("condition");
        Attribute message = content.attributes().get("error_message");
        if (condition == null || message == null) {
            context.error(rule.span(), "a validation block needs \"condition\" and \"error_message\"", null);
            return;
        }
        Span span = condition.valueSpan();
        if (!context.attempt(span, () -> evaluator.evaluate(condition.expression(), LoopScope.EMPTY, Value::asBool))
                .orElse(true)) {
            String why = message.as(Value::asString).orElse("it breaks this rule");
            context.error(
                    span, "invalid value for the variable " + Diagnostic.quote(variable.name()) + ": " + why, null);
        }
    }
}
