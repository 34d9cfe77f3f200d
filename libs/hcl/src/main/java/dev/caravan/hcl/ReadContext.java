package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.HclLimits;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.eval.HclEvaluator;
import dev.caravan.hcl.eval.WorkBudget;
import dev.caravan.hcl.function.HclFunctions;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A read context holds the evaluator and the diagnostics that all the bodies of one file share. */
final class ReadContext {
    final HclEvaluator evaluator;
    final Diagnostics problems;

    ReadContext(HclInputs inputs, Diagnostics problems) {
        this.evaluator = new HclEvaluator(new HclFunctions(inputs.folder()), inputs.keptRoots(), new WorkBudget());
        this.problems = problems;
    }

    /** Returns empty if the work gave null, or had a mistake, which has then been reported. */
    <T> Optional<T> attempt(Span span, Supplier<@Nullable T> work) {
        try {
            return Optional.ofNullable(work.get());
        } catch (DiagnosticException mistake) {
            mistake.reportTo(problems);
            spend(span, 64L * WorkBudget.STEP);
            return Optional.empty();
        } catch (HclLimits.Exceeded e) {
            throw problems.fatal(span, e.reason());
        }
    }

    void spend(Span span, long units) {
        try {
            evaluator.budget().spend(units);
        } catch (HclLimits.Exceeded e) {
            throw problems.fatal(span, e.reason());
        }
    }

    /**
     * An error is charged to the budget, since a dynamic block can repeat one mistake without ever reaching the limit
     * on errors.
     */
    void error(Span span, String message, @Nullable String hint) {
        problems.error(span, message, hint);
        spend(span, HclLimits.WORK / 2000);
    }
}
