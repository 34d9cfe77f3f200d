package dev.caravan.template;

import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.eval.TemplateEvaluator;
import dev.caravan.template.function.FunctionNames;
import dev.caravan.template.function.RenderContext;
import dev.caravan.template.query.RenderInputs;
import dev.caravan.template.syntax.SyntaxTree;
import dev.caravan.template.syntax.TemplateParser;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.RenderBudget;
import java.util.Set;

/** A Go template is a parsed template of consul-template's language. It is immutable, so any thread may render it. */
public final class GoTemplate {
    /**
     * @param strict whether a key that a map lacks is an error
     * @param disabled the functions that fail when called
     */
    public record Options(boolean strict, Set<String> disabled) {
        public static final Options LENIENT = new Options(false, Set.of());
    }

    private final SyntaxTree tree;

    private GoTemplate(SyntaxTree tree) {
        this.tree = tree;
    }

    /**
     * An empty delimiter stands for the usual one.
     *
     * @throws TemplateException for the first mistake
     */
    public static GoTemplate parse(byte[] source, String left, String right) {
        return new GoTemplate(TemplateParser.parse(
                ByteStrings.of(source),
                left.isEmpty() ? "{{" : ByteStrings.encode(left),
                right.isEmpty() ? "}}" : ByteStrings.encode(right),
                FunctionNames.ALL));
    }

    /** Returns about how many bytes of heap it takes: its text twice, and its tokens. */
    public long heapBytes() {
        return 2L * tree.source().length() + 48L * tree.tokens();
    }

    /** Returns the names of the functions that it mentions. */
    public Set<String> functions() {
        return Set.copyOf(tree.functions());
    }

    /** The same inputs always give the same result. */
    public RenderResult render(RenderInputs inputs, Options options) {
        return render(inputs, options, new RenderBudget());
    }

    /** Renders within a budget of the caller's, who can so share one limit among several templates. */
    public RenderResult render(RenderInputs inputs, Options options, RenderBudget budget) {
        var context = new RenderContext(inputs, options.disabled(), budget);
        try {
            String output = TemplateEvaluator.run(tree, context, options.strict());
            if (context.missing().isEmpty()) {
                return new RenderResult.Done(output, context.asked());
            }
        } catch (TemplateException e) {
            // With answers outstanding, the mistake may lie on a path that they will rule out.
            if (context.missing().isEmpty() || context.budget().isSpent() || context.hasAskedTooMuch()) {
                return new RenderResult.Failed(e, context.asked());
            }
        }
        return new RenderResult.Waiting(context.missing(), context.asked());
    }
}
