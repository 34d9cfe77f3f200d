package dev.caravan.template.encoding;

import dev.caravan.hcl.go.AbstractYamlReader;
import dev.caravan.hcl.go.MalformedTextException;
import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.RenderBudget;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This reader turns the first document of a YAML text into a template's values. */
public final class GoYamlReader extends AbstractYamlReader<GoValue> {
    private final RenderBudget budget;

    private GoYamlReader(String bytes, RenderBudget budget) {
        super(ByteStrings.decode(bytes));
        this.budget = budget;
    }

    public static GoValue read(String bytes, RenderBudget budget) {
        budget.steps(500L + bytes.length());
        try {
            return new GoYamlReader(bytes, budget).nextDocument().orElse(GoValue.Nothing.NIL);
        } catch (MalformedTextException e) {
            throw new GoValueException(e.reason());
        }
    }

    @Override
    protected void enter(int depth) {
        budget.visit(depth);
    }

    @Override
    protected GoValue scalar(String text, boolean plain) {
        return plain ? YamlScalars.resolve(ByteStrings.encode(text)) : GoValue.of(ByteStrings.encode(text));
    }

    @Override
    protected GoValue list(List<GoValue> items) {
        return GoValue.list(items);
    }

    @Override
    protected GoValue map(Map<String, GoValue> entries) {
        var map = new GoMap();
        entries.forEach(map::put);
        return map;
    }

    @Override
    protected String key(GoValue key, @Nullable String written) {
        return written == null ? ValuePrinter.text(key, budget) : ByteStrings.encode(written);
    }

    @Override
    protected void merge(GoValue from, Map<String, GoValue> into) {
        for (GoValue merged : from instanceof GoValue.Seq several ? several.items() : List.of(from)) {
            if (!(merged instanceof GoMap other)) {
                throw new GoValueException("this is not YAML: only maps can be merged");
            }
            budget.elements(1L + other.entries().size());
            other.entries().forEach(into::putIfAbsent);
        }
    }
}
