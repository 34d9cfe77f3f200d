package dev.caravan.template.function;

import dev.caravan.hcl.go.GoRegex;
import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.encoding.GoJsonReader;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.RenderInputs;
import dev.caravan.template.query.TemplateQuery;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.RenderBudget;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The render context is what the functions of one rendering share. */
public final class RenderContext {
    private final Set<TemplateQuery> asked = new LinkedHashSet<>();
    private final Set<TemplateQuery> missing = new LinkedHashSet<>();
    private final Map<TemplateQuery, GoValue> parsed = new HashMap<>();
    private final IdentityHashMap<GoMap, GoValue> parents = new IdentityHashMap<>();
    private final Map<String, GoRegex> patterns = new HashMap<>();
    private final RenderBudget budget;
    private final GoMap scratch = new GoMap();
    private final RenderInputs inputs;
    private final Set<String> disabled;
    private long draws;
    private boolean askedTooMuch;

    public RenderContext(RenderInputs inputs, Set<String> disabled, RenderBudget budget) {
        this.budget = budget;
        this.inputs = inputs;
        this.disabled = disabled;
    }

    public RenderBudget budget() {
        return budget;
    }

    public Set<TemplateQuery> asked() {
        return Collections.unmodifiableSet(asked);
    }

    public Set<TemplateQuery> missing() {
        return Collections.unmodifiableSet(missing);
    }

    public boolean hasAskedTooMuch() {
        return askedTooMuch;
    }

    public boolean isDisabled(String function) {
        return disabled.contains(function);
    }

    RenderInputs inputs() {
        return inputs;
    }

    GoMap scratch() {
        return scratch;
    }

    /** Returns the variable that each map of items came from. */
    IdentityHashMap<GoMap, GoValue> parents() {
        return parents;
    }

    Map<String, GoRegex> patterns() {
        return patterns;
    }

    /** Returns empty if the source says that there is no such thing. */
    Optional<String> bytes(TemplateQuery query) {
        if (asked.size() >= TemplateLimits.QUERIES && !asked.contains(query)) {
            askedTooMuch = true;
            throw new GoValueException("the template makes more than " + TemplateLimits.QUERIES + " different queries");
        }
        asked.add(query);
        QueryAnswer answer = inputs.answers().get(query);
        if (answer == null) {
            throw waitFor(query);
        }
        return answer instanceof QueryAnswer.Found found ? Optional.of(found.bytes()) : Optional.empty();
    }

    /** The view is empty if the source says that there is no such thing. */
    JsonView json(TemplateQuery query) {
        return new JsonView(
                bytes(query)
                        .map(body -> parsed.computeIfAbsent(
                                query, _ -> GoJsonReader.read(body, GoJsonReader.Numbers.EXACT, budget)))
                        .orElse(GoValue.Nothing.NIL),
                budget);
    }

    /** Waits for as long as the thing does not exist. */
    JsonView required(TemplateQuery query) {
        JsonView reply = json(query);
        if (!reply.value().truth()) {
            throw waitFor(query);
        }
        return reply;
    }

    UnansweredQueryException waitFor(TemplateQuery query) {
        missing.add(query);
        return new UnansweredQueryException();
    }

    /** The number is unpredictable without the seed, as templates make passwords from it. */
    long random(long bound) {
        budget.steps(32);
        byte[] block = HashFunctions.digest("SHA-256", ByteStrings.encode(draws++ + ":" + inputs.seed()));
        return Math.floorMod(ByteBuffer.wrap(block).getLong(), bound);
    }
}
