package dev.caravan.template.syntax;

import dev.caravan.template.syntax.Operand.Pipeline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A template node is a piece of a template's body. */
public sealed interface TemplateNode {
    int at();

    record Verbatim(int at, String bytes) implements TemplateNode {}

    record Action(int at, Pipeline pipeline) implements TemplateNode {}

    /**
     * A choice is an {@code if} or, when it sets dot, a {@code with}; each {@code else if} or {@code else with} is an
     * arm.
     */
    record Choice(int at, boolean setsDot, List<Arm> arms, List<TemplateNode> otherwise) implements TemplateNode {}

    record Arm(Pipeline condition, List<TemplateNode> body) {}

    record Range(int at, Pipeline over, List<TemplateNode> body, List<TemplateNode> otherwise)
            implements TemplateNode {}

    record Include(int at, String name, @Nullable Pipeline dot) implements TemplateNode {}

    record Break(int at) implements TemplateNode {}

    record Continue(int at) implements TemplateNode {}
}
