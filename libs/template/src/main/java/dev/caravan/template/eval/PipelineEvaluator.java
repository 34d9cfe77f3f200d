package dev.caravan.template.eval;

import static dev.caravan.template.value.GoValue.Nothing.MISSING;
import static dev.caravan.template.value.GoValue.Nothing.NIL;
import static dev.caravan.template.value.GoValue.Nothing.UNKNOWN;

import dev.caravan.hcl.diagnostic.NearNames;
import dev.caravan.template.function.FunctionCall;
import dev.caravan.template.function.RenderContext;
import dev.caravan.template.function.TemplateFunctionTable;
import dev.caravan.template.function.UnansweredQueryException;
import dev.caravan.template.syntax.Operand;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * This evaluator computes the pipeline within an action.
 *
 * @param strict whether a key that a map lacks is an error
 */
record PipelineEvaluator(
        TemplateFunctionTable table,
        RenderContext context,
        FunctionCall.Renderer renderer,
        RenderPosition position,
        boolean strict) {
    /**
     * The arguments are what follows the head of a command: its operands, and then the value of the command before it.
     */
    private record Arguments(
            List<Operand> written, @Nullable GoValue piped, GoValue dot, VariableFrame frame) {
        boolean isEmpty() {
            return written.isEmpty() && piped == null;
        }

        Arguments none() {
            return new Arguments(List.of(), null, dot, frame);
        }
    }

    GoValue run(Operand.Pipeline pipeline, GoValue dot, VariableFrame frame) {
        position.enter();
        GoValue value = null;
        for (Operand.Command command : pipeline.commands()) {
            if (command.head() instanceof Operand.Literal literal && literal.value() == NIL) {
                position.at(literal.at());
                throw new GoValueException("nil is not a command");
            }
            value = apply(command.head(), new Arguments(command.arguments(), value, dot, frame));
            value = value == NIL ? MISSING : value;
        }
        position.leave();
        frame.setAll(pipeline.slots(), Objects.requireNonNull(value));
        return value;
    }

    private GoValue apply(Operand head, Arguments arguments) {
        position.at(head.at());
        context.budget().steps(1);
        return switch (head) {
            case Operand.Function function -> function(function, arguments);
            case Operand.Chain chain -> chain(chain, arguments);
            case Operand _
            when !arguments.isEmpty() -> throw new GoValueException("this is not a function, so it takes no arguments");
            case Operand.Literal literal -> literal.value();
            case Operand.Dot _ -> arguments.dot();
            case Operand.Variable variable -> arguments.frame().get(variable.slot());
            case Operand.Pipeline inner -> run(inner, arguments.dot(), arguments.frame());
        };
    }

    private GoValue function(Operand.Function function, Arguments arguments) {
        String name = function.name();
        if (context.isDisabled(name)) {
            throw new GoValueException(name + ": this function is disabled on this node");
        }
        boolean lazy = name.equals("and") || name.equals("or");
        var values = new ArrayList<GoValue>();
        for (Operand operand : arguments.written()) {
            GoValue value = apply(operand, arguments.none());
            if (lazy && value == UNKNOWN) {
                position.skip();
                return value;
            } else if (lazy && value.truth() == name.equals("or")) {
                return value;
            }
            values.add(value);
        }
        return call(Objects.requireNonNull(table.function(name)), values, arguments, function.at());
    }

    private GoValue call(TemplateFunctionTable.Entry entry, List<GoValue> values, Arguments arguments, int at) {
        if (arguments.piped() != null) {
            values.add(arguments.piped());
        }
        position.at(at);
        if (values.contains(UNKNOWN)) {
            position.skip();
            return UNKNOWN;
        }
        try {
            return entry.call(new FunctionCall(values, context, renderer));
        } catch (UnansweredQueryException _) {
            if (entry.name().equals("executeTemplate")) {
                position.skip();
            }
            return UNKNOWN;
        }
    }

    private GoValue chain(Operand.Chain chain, Arguments arguments) {
        GoValue value = apply(chain.base(), arguments.none());
        for (int i = 0; i < chain.names().size(); i++) {
            position.at(chain.at());
            context.budget().bytes(16L + chain.names().get(i).length());
            boolean last = i == chain.names().size() - 1;
            value = member(value, chain.names().get(i), last ? arguments : arguments.none(), chain.at());
        }
        return value;
    }

    private GoValue member(GoValue receiver, String name, Arguments arguments, int at) {
        TemplateFunctionTable.Entry method = table.methodsOf(receiver).get(name);
        if (method != null) {
            var values = new ArrayList<>(List.of(receiver));
            for (Operand operand : arguments.written()) {
                values.add(apply(operand, arguments.none()));
            }
            return call(method, values, arguments, at);
        } else if (receiver == UNKNOWN || (receiver == MISSING && !strict)) {
            return receiver;
        }
        GoValue field = field(receiver, name);
        if (!arguments.isEmpty()) {
            throw new GoValueException(ByteStrings.mention(name) + " is not a method, so it takes no arguments");
        }
        return field;
    }

    private GoValue field(GoValue receiver, String name) {
        var known = new ArrayList<String>();
        switch (receiver) {
            case GoMap map
            when !strict || map.entries().containsKey(name) -> {
                return map.get(name);
            }
            case GoValue.Struct struct
            when struct.fields().containsKey(name) -> {
                return struct.field(name);
            }
            case GoMap _ -> throw new GoValueException("map has no entry for key " + ByteStrings.mention(name));
            case GoValue.Nothing _ ->
                throw new GoValueException(
                        "cannot read " + ByteStrings.mention(name) + ": what comes before it has no value");
            case GoValue.Struct struct -> known.addAll(struct.fields().keySet());
            default -> {}
        }
        known.addAll(table.methodsOf(receiver).keySet());
        String hint = NearNames.hint(name, known);
        throw new GoValueException("type " + receiver.type() + " has no field " + ByteStrings.mention(name)
                + (hint == null ? "" : "; " + hint));
    }
}
