package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.eval.LoopScope;
import dev.caravan.hcl.syntax.BodyItem;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.syntax.HclParser;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.Optional;

/** The HCL reader is this library's entry point. The package's description shows its use. */
public final class HclReader {
    private static final BodySchema DECLARATIONS = BodySchema.builder()
            .block("variable", "name")
            .block("variables")
            .block("locals")
            .build();

    private HclReader() {}

    /**
     * Parses a file of either syntax, and evaluates its variables and locals.
     *
     * @return the file's body, less its {@code variable}, {@code variables} and {@code locals} blocks
     * @throws dev.caravan.hcl.diagnostic.HclException after syntax errors, or past a limit
     */
    public static HclBody read(SourceText source, HclInputs inputs, Diagnostics problems) {
        HclParser.File file = HclParser.file(source, problems);
        var context = new ReadContext(inputs, problems);
        var declarations = new ArrayList<BodyItem>();
        var rest = new ArrayList<BodyItem>();
        for (BodyItem item : file.items()) {
            (DECLARATIONS.blocks().containsKey(item.name()) ? declarations : rest).add(item);
        }
        Span start = source.span(0, 0);
        BodyContent declared =
                new HclBody(declarations, start, file.json(), LoopScope.EMPTY, context).content(DECLARATIONS);
        VariablesEvaluator.evaluateAll(declared, inputs, context);
        LocalsEvaluator.evaluateAll(declared.blocks("locals"), context);
        return new HclBody(rest, start, file.json(), LoopScope.EMPTY, context);
    }

    /** Evaluates one expression, which may call functions. Throws {@code HclException} if it has a mistake. */
    public static Value evaluate(SourceText source, HclInputs inputs) {
        var problems = new Diagnostics();
        Expr expr = HclParser.expression(source);
        var context = new ReadContext(inputs, problems);
        Optional<Value> value = context.attempt(expr.span(), () -> context.evaluator.evaluate(expr, LoopScope.EMPTY));
        problems.throwIfErrors();
        return value.orElseThrow();
    }
}
