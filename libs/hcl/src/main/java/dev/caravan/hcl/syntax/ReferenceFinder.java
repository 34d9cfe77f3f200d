package dev.caravan.hcl.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** This class finds the references in an expression without evaluating it. */
public final class ReferenceFinder {
    private final String root;
    private final List<Expr.Reference> found = new ArrayList<>();

    private ReferenceFinder(String root) {
        this.root = root;
    }

    /** Returns the references that start at {@code root}, but for where a loop has taken that name. */
    public static List<Expr.Reference> to(String root, Expr expr) {
        var references = new ReferenceFinder(root);
        references.visit(expr);
        return references.found;
    }

    private void visit(@Nullable Expr expr) {
        switch (expr) {
            case null -> {}
            case Expr.Literal _ -> {}
            case Expr.Reference reference -> {
                if (reference.root().equals(root)) {
                    found.add(reference);
                }
            }
            case Expr.Traversal traversal -> {
                visit(traversal.subject());
                traversal.steps().forEach(this::visitStep);
            }
            case Expr.Tuple tuple -> tuple.items().forEach(this::visit);
            case Expr.Mapping mapping -> mapping.entries().forEach(entry -> visitAll(entry.key(), entry.value()));
            case Expr.Call call -> call.arguments().forEach(this::visit);
            case Expr.Unary unary -> visit(unary.operand());
            case Expr.Operation operation -> operation.operands().forEach(this::visit);
            case Expr.Conditional choice -> visitAll(choice.condition(), choice.then(), choice.otherwise());
            case Expr.For each -> visitLoop(each.loop(), each.key(), each.value(), each.filter());
            case Expr.Template template -> template.parts().forEach(this::visit);
            case Expr.TemplateIf choice -> visitAll(choice.condition(), choice.then(), choice.otherwise());
            case Expr.TemplateFor each -> visitLoop(each.loop(), each.body());
        }
    }

    private void visitAll(@Nullable Expr... exprs) {
        for (Expr expr : exprs) {
            visit(expr);
        }
    }

    private void visitLoop(Expr.Loop loop, @Nullable Expr... inside) {
        visit(loop.collection());
        if (!root.equals(loop.keyName()) && !root.equals(loop.valueName())) {
            visitAll(inside);
        }
    }

    private void visitStep(Expr.Step step) {
        switch (step) {
            case Expr.Step.Key _ -> {}
            case Expr.Step.Index index -> visit(index.key());
            case Expr.Step.Splat splat -> splat.each().forEach(this::visitStep);
        }
    }
}
