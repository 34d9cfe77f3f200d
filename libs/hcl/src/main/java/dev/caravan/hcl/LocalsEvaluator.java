package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.eval.LoopScope;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.syntax.ReferenceFinder;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** This class evaluates each local after those it uses. It keeps its own stack, so a chain may have any length. */
final class LocalsEvaluator {
    private static final int NAMES_SHOWN = 10;

    private record Visit(Attribute local, Iterator<Expr.Reference> uses) {}

    private final ReadContext context;
    private final Map<String, Attribute> declared = new LinkedHashMap<>();
    private final Set<String> seen = new HashSet<>();

    private LocalsEvaluator(ReadContext context) {
        this.context = context;
    }

    static void evaluateAll(List<Block> blocks, ReadContext context) {
        var locals = new LocalsEvaluator(context);
        blocks.forEach(block -> block.body().attributes().values().forEach(locals::declare));
        // A local that indexes all locals, as local[name] does, names none of them: it waits for the others.
        var last = new ArrayList<Attribute>();
        for (Attribute local : locals.declared.values()) {
            if (uses(local).stream().anyMatch(use -> use.steps().isEmpty())) {
                last.add(local);
            } else {
                locals.walk(local);
            }
        }
        last.forEach(locals::walk);
    }

    private void declare(Attribute local) {
        context.evaluator.locals().declare(local.name());
        Attribute earlier = declared.put(local.name(), local);
        if (earlier != null) {
            context.problems.warning(
                    earlier.nameSpan(),
                    "the local %s is declared again at line %d, and the last counts"
                            .formatted(
                                    Diagnostic.quote(local.name()),
                                    local.nameSpan().line()));
        }
    }

    private void walk(Attribute first) {
        if (!seen.add(first.name())) {
            return;
        }
        var path = new LinkedHashMap<String, Visit>();
        path.put(first.name(), new Visit(first, uses(first).iterator()));
        while (!path.isEmpty()) {
            Visit visit = path.lastEntry().getValue();
            if (!visit.uses().hasNext()) {
                evaluate(path.pollLastEntry().getValue().local());
                continue;
            }
            Expr.Reference use = visit.uses().next();
            Attribute used = target(use);
            if (used != null && path.containsKey(used.name())) {
                context.error(use.span(), "locals form a cycle: " + cycle(path.keySet(), used.name()), null);
            } else if (used != null && seen.add(used.name())) {
                path.put(used.name(), new Visit(used, uses(used).iterator()));
            }
        }
    }

    private void evaluate(Attribute local) {
        context.attempt(local.valueSpan(), () -> context.evaluator.evaluate(local.expression(), LoopScope.EMPTY))
                .ifPresent(value -> context.evaluator.locals().set(local.name(), value));
    }

    private @Nullable Attribute target(Expr.Reference use) {
        return !use.steps().isEmpty() && use.steps().getFirst().key() instanceof Value.Str(String name)
                ? declared.get(name)
                : null;
    }

    private static List<Expr.Reference> uses(Attribute local) {
        return ReferenceFinder.to("local", local.expression());
    }

    private static String cycle(Set<String> path, String start) {
        List<String> names =
                path.stream().dropWhile(name -> !name.equals(start)).toList();
        String shown =
                names.stream().limit(NAMES_SHOWN).map(name -> "local." + name).collect(Collectors.joining(" -> "));
        return shown + (names.size() > NAMES_SHOWN ? " -> ..." : "") + " -> local." + start;
    }
}
