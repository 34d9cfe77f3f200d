package dev.caravan.template.eval;

import static dev.caravan.template.value.GoValue.Nothing.MISSING;
import static dev.caravan.template.value.GoValue.Nothing.UNKNOWN;

import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.function.FunctionCall;
import dev.caravan.template.function.RenderContext;
import dev.caravan.template.function.TemplateFunctionTable;
import dev.caravan.template.function.TemplateFunctions;
import dev.caravan.template.function.UnansweredQueryException;
import dev.caravan.template.syntax.SyntaxTree;
import dev.caravan.template.syntax.TemplateNode;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;
import java.util.Collections;
import java.util.List;

/** The evaluator walks a template's blocks and writes its output. */
public final class TemplateEvaluator implements FunctionCall.Renderer {
    private enum Flow {
        ONWARD,
        BREAK,
        CONTINUE
    }

    /** These are the iterations of a {@code range}, which only counts if it has no items. */
    private record Iterations(long count, List<String> keys, List<GoValue> items) {
        GoValue key(long i) {
            return keys.isEmpty() ? GoValue.ofInt(i) : GoValue.of(keys.get((int) i));
        }

        GoValue item(long i) {
            return items.isEmpty() ? GoValue.ofInt(i) : items.get((int) i);
        }
    }

    private final SyntaxTree tree;
    private final RenderContext context;
    private final RenderPosition position;
    private final PipelineEvaluator pipelines;

    private TemplateEvaluator(
            SyntaxTree tree, TemplateFunctionTable table, RenderContext context, boolean strict, int depth) {
        this.tree = tree;
        this.context = context;
        position = new RenderPosition(
                tree.jumps() || !Collections.disjoint(TemplateFunctions.STATEFUL, tree.functions()), depth);
        pipelines = new PipelineEvaluator(table, context, this, position, strict);
    }

    /** The output is of no use if the context has missing answers afterwards. */
    public static String run(SyntaxTree tree, RenderContext context, boolean strict) {
        return new TemplateEvaluator(tree, TemplateFunctions.ALL, context, strict, 0).run();
    }

    @Override
    public String renderNamed(String template, GoValue dot) {
        var out = new TextBuilder(context.budget());
        call(definition(template), dot, out);
        // Its text has a hole if any answer is outstanding.
        if (!context.missing().isEmpty()) {
            throw new UnansweredQueryException();
        }
        return out.toString();
    }

    @Override
    public String renderTree(SyntaxTree other, TemplateFunctionTable functions) {
        return new TemplateEvaluator(other, functions, context, false, position.depth()).run();
    }

    private String run() {
        var out = new TextBuilder(context.budget());
        try {
            call(tree.main(), MISSING, out);
            return out.toString();
        } catch (UnansweredQueryException _) {
            return "";
        } catch (GoValueException e) {
            throw TemplateException.at(tree.source(), position.offset(), e.problem());
        }
    }

    private SyntaxTree.Definition definition(String name) {
        context.budget().bytes(name.length());
        SyntaxTree.Definition definition = tree.named().get(name);
        if (definition == null) {
            throw new GoValueException("template " + ByteStrings.mention(name) + " not defined");
        }
        return definition;
    }

    private void call(SyntaxTree.Definition definition, GoValue dot, TextBuilder out) {
        context.budget().steps(definition.slots());
        walk(definition.body(), dot, new VariableFrame(definition.slots(), dot), out);
    }

    private Flow walk(List<TemplateNode> nodes, GoValue dot, VariableFrame frame, TextBuilder out) {
        position.enter();
        Flow flow = Flow.ONWARD;
        for (int i = 0; flow == Flow.ONWARD && i < nodes.size(); i++) {
            flow = step(nodes.get(i), dot, frame, out);
        }
        position.leave();
        return flow;
    }

    private Flow step(TemplateNode node, GoValue dot, VariableFrame frame, TextBuilder out) {
        position.at(node.at());
        context.budget().steps(1);
        return switch (node) {
            case TemplateNode.Verbatim text -> {
                out.add(text.bytes());
                yield Flow.ONWARD;
            }
            case TemplateNode.Action action -> print(action, pipelines.run(action.pipeline(), dot, frame), out);
            case TemplateNode.Choice choice -> choose(choice, dot, frame, out);
            case TemplateNode.Range range -> range(range, dot, frame, out);
            case TemplateNode.Include include -> {
                SyntaxTree.Definition definition = definition(include.name());
                call(definition, include.dot() == null ? MISSING : pipelines.run(include.dot(), dot, frame), out);
                yield Flow.ONWARD;
            }
            case TemplateNode.Break _ -> Flow.BREAK;
            case TemplateNode.Continue _ -> Flow.CONTINUE;
        };
    }

    private static Flow print(TemplateNode.Action action, GoValue value, TextBuilder out) {
        if (action.pipeline().slots().isEmpty()) {
            ValuePrinter.print(value == MISSING ? GoValue.of("<no value>") : value, out);
        }
        return Flow.ONWARD;
    }

    private Flow choose(TemplateNode.Choice choice, GoValue dot, VariableFrame frame, TextBuilder out) {
        for (TemplateNode.Arm arm : choice.arms()) {
            GoValue value = pipelines.run(arm.condition(), dot, frame);
            if (value == UNKNOWN) {
                position.skip();
                return Flow.ONWARD;
            } else if (value.truth()) {
                return walk(arm.body(), choice.setsDot() ? value : dot, frame, out);
            }
        }
        return walk(choice.otherwise(), dot, frame, out);
    }

    private Flow range(TemplateNode.Range range, GoValue dot, VariableFrame frame, TextBuilder out) {
        GoValue over = pipelines.run(range.over(), dot, frame);
        if (over == UNKNOWN) {
            position.skip();
            return Flow.ONWARD;
        }
        position.at(range.at());
        List<Integer> slots = range.over().slots();
        Iterations iterations = iterations(over, slots.size());
        for (long i = 0; i < iterations.count(); i++) {
            context.budget().steps(1);
            GoValue item = iterations.item(i);
            if (!slots.isEmpty()) {
                frame.set(slots.getFirst(), iterations.key(i));
                frame.set(slots.getLast(), item);
            }
            if (walk(range.body(), item, frame, out) == Flow.BREAK) {
                break;
            }
        }
        return iterations.count() > 0 ? Flow.ONWARD : walk(range.otherwise(), dot, frame, out);
    }

    private Iterations iterations(GoValue over, int variables) {
        return switch (over) {
            case GoValue.Nothing _ -> new Iterations(0, List.of(), List.of());
            case GoValue.Int count when variables < 2 -> new Iterations(count.value(), List.of(), List.of());
            case GoValue.Seq list -> new Iterations(list.items().size(), List.of(), list.items());
            case GoMap map -> {
                context.budget().steps(map.entries().size());
                yield new Iterations(
                        map.entries().size(),
                        List.copyOf(map.entries().keySet()),
                        List.copyOf(map.entries().values()));
            }
            default -> throw new GoValueException("range cannot iterate over a value of type " + over.type());
        };
    }
}
