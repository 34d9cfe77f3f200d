package dev.caravan.template.syntax;

import dev.caravan.template.value.GoValue;
import java.util.List;

/** An operand is a literal, variable, function, field chain or pipeline within a command. */
public sealed interface Operand {
    /** Returns the offset of its first byte. */
    int at();

    record Literal(int at, GoValue value) implements Operand {}

    record Dot(int at) implements Operand {}

    /** @param slot its place in the frame of its {@link SyntaxTree.Definition} */
    record Variable(int at, int slot) implements Operand {}

    record Function(int at, String name) implements Operand {}

    /** A chain reads fields, keys or methods, each of the one before. */
    record Chain(int at, Operand base, List<String> names) implements Operand {}

    /** @param slots the variables that it declares or assigns */
    record Pipeline(int at, List<Integer> slots, List<Command> commands) implements Operand {}

    record Command(Operand head, List<Operand> arguments) {}
}
