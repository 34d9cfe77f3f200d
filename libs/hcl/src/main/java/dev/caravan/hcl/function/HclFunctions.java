package dev.caravan.hcl.function;

import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.eval.FunctionProvider;
import dev.caravan.hcl.eval.HclEvaluator;
import dev.caravan.hcl.eval.WorkBudget;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** These are HCL's standard functions. Their table is built at the first call, which most files never make. */
public final class HclFunctions implements FunctionProvider {
    private static final class Standard {
        static final HclFunctionTable TABLE = new HclFunctionTable();

        static {
            NumberFunctions.addTo(TABLE);
            StringFunctions.addTo(TABLE);
            RegexFunctions.addTo(TABLE);
            ListFunctions.addTo(TABLE);
            MapFunctions.addTo(TABLE);
            SetFunctions.addTo(TABLE);
            EncodingFunctions.addTo(TABLE);
            CryptoFunctions.addTo(TABLE);
            TimeFunctions.addTo(TABLE);
            NetworkFunctions.addTo(TABLE);
            FileFunctions.addTo(TABLE);
        }
    }

    private final @Nullable Path folder;

    public HclFunctions(@Nullable Path folder) {
        this.folder = folder;
    }

    @Override
    public Set<String> names() {
        return Standard.TABLE.names();
    }

    @Override
    public Value call(Expr.Call call, List<Value> values, HclEvaluator evaluator) {
        HclFunctionTable.Entry function = Standard.TABLE.get(call.name());
        if (values.size() < function.least() || values.size() > function.most()) {
            throw new DiagnosticException(
                    call.span(), call.name() + "() takes " + function.arity() + ", not " + values.size());
        }
        WorkBudget budget = evaluator.budget();
        budget.spend(2L * WorkBudget.STEP);
        if (function.walks()) {
            values.forEach(value -> budget.spend(value.weight()));
        }
        try {
            Value result = function.body().apply(new Arguments(call, values, evaluator, folder));
            budget.spend(function.walks() ? result.weight() : 0);
            return result;
        } catch (ValueException e) {
            throw new DiagnosticException(call.span(), call.name() + "(): " + e.reason());
        }
    }
}
