package dev.caravan.agent.templates;

import dev.caravan.agent.budget.OverBudget;
import dev.caravan.agent.budget.TaskBudget;
import dev.caravan.template.GoTemplate;
import dev.caravan.template.RenderResult;
import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.query.RenderInputs;
import dev.caravan.template.value.RenderBudget;

/**
 * A render allowance is the work and the output left to one pass over a task's templates. A pass is first tried with a
 * small one, so that ordinary templates never wait behind large ones.
 */
final class RenderAllowance {
    /** This exception says that the pass must be made again, with a large allowance. */
    static final class TooSmall extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooSmall() {
            super(null, null, false, false);
        }
    }

    private static final long OUTPUT_BYTES = 16 << 20;

    /** A template that has changed is rendered twice. */
    private static final int FULL_RENDERINGS = 4;

    private final boolean small;
    private long work;
    private long output;

    private RenderAllowance(boolean small, long work) {
        this.small = small;
        this.work = work;
    }

    static RenderAllowance small() {
        return new RenderAllowance(true, TaskBudget.SMALL_WORK_BYTES);
    }

    static RenderAllowance large() {
        return new RenderAllowance(false, FULL_RENDERINGS * RenderBudget.FULL);
    }

    long workLeft() {
        return work;
    }

    RenderResult render(GoTemplate template, RenderInputs inputs, GoTemplate.Options options) throws OverBudget {
        addOutput(0);
        var budget = new RenderBudget(work);
        boolean reduced = work < RenderBudget.FULL;
        RenderResult result = template.render(inputs, options, budget);
        work -= budget.spentBytes();
        if (reduced && budget.isSpent()) {
            throw spent();
        }
        return result;
    }

    /** Pays for work that is done with a rendering's output. */
    void spend(long bytes) throws OverBudget {
        if (bytes > work) {
            throw spent();
        }
        work -= bytes;
    }

    void addOutput(long bytes) throws OverBudget {
        output += bytes;
        if (output > OUTPUT_BYTES) {
            throw new OverBudget("the task's templates together pass the limit of " + (OUTPUT_BYTES >> 20)
                    + " MiB of output; fetch large files with an artifact block");
        }
    }

    private OverBudget spent() {
        if (small) {
            throw new TooSmall();
        }
        return new OverBudget("the task's templates together do too much work: the limit is "
                + FULL_RENDERINGS * TemplateLimits.STEPS + " steps");
    }
}
