package dev.caravan.template.syntax;

import dev.caravan.hcl.diagnostic.NearNames;
import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.syntax.Operand.Command;
import dev.caravan.template.syntax.Operand.Pipeline;
import dev.caravan.template.syntax.TemplateToken.Kind;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The pipeline parser reads what is within an action. */
final class PipelineParser {
    private static final List<String> KEYWORDS =
            List.of("if", "else", "end", "with", "range", "break", "continue", "define", "template", "block");

    private final TokenCursor cursor;
    private final Set<String> known;
    private final Set<String> mentioned = new HashSet<>();
    private boolean assigns;

    PipelineParser(TokenCursor cursor, Set<String> known) {
        this.cursor = cursor;
        this.known = known;
    }

    Set<String> mentioned() {
        return mentioned;
    }

    boolean assigns() {
        return assigns;
    }

    /** @param mostVariables two for a {@code range}, else one */
    Pipeline pipeline(VariableSlots variables, int mostVariables) {
        TemplateToken first = cursor.peek();
        List<TemplateToken> names = names(mostVariables);
        boolean declares = !names.isEmpty() && cursor.take().kind() == Kind.DECLARE;
        assigns |= !names.isEmpty() && !declares;
        var commands = new ArrayList<Command>();
        do {
            commands.add(command(variables, !commands.isEmpty()));
        } while (cursor.skip(Kind.PIPE) && !atEnd());
        var slots = new ArrayList<Integer>();
        for (TemplateToken name : names) {
            slots.add(declares ? variables.declare(name.text()) : slotOf(name, variables));
        }
        return new Pipeline(first.at(), slots, commands);
    }

    private List<TemplateToken> names(int most) {
        var names = new ArrayList<TemplateToken>();
        Kind second = cursor.peek(1).kind();
        if (cursor.peek().kind() != Kind.VARIABLE || !(binds(second) || second == Kind.COMMA)) {
            return names;
        }
        do {
            if (names.size() == most) {
                throw cursor.error(cursor.peek(), "too many variables: a range takes two, and any other action one");
            } else if (cursor.peek().kind() != Kind.VARIABLE) {
                throw cursor.unexpected(cursor.peek());
            }
            names.add(cursor.take());
        } while (cursor.skip(Kind.COMMA));
        if (!binds(cursor.peek().kind())) {
            throw cursor.unexpected(cursor.peek());
        }
        return names;
    }

    private static boolean binds(Kind kind) {
        return kind == Kind.DECLARE || kind == Kind.ASSIGN;
    }

    private Command command(VariableSlots variables, boolean piped) {
        TemplateToken first = cursor.peek();
        if (atEnd()) {
            throw cursor.error(first, "a value is missing here");
        }
        Operand head = operand(variables);
        if (piped && (head instanceof Operand.Literal || head instanceof Operand.Dot)) {
            throw cursor.error(first, "only a function or a method can follow \"|\"");
        }
        var arguments = new ArrayList<Operand>();
        while (!atEnd() && cursor.peek().kind() != Kind.PIPE) {
            if (!cursor.peek().afterSpace()) {
                throw cursor.unexpected(cursor.peek());
            }
            arguments.add(operand(variables));
        }
        return new Command(head, arguments);
    }

    private boolean atEnd() {
        return cursor.peek().kind() == Kind.CLOSE || cursor.peek().kind() == Kind.RIGHT;
    }

    private Operand operand(VariableSlots variables) {
        TemplateToken first = cursor.take();
        var names = new ArrayList<String>();
        boolean ofDot = first.kind() == Kind.FIELD;
        Operand base = ofDot ? new Operand.Dot(first.at()) : term(first, variables);
        if (ofDot) {
            names.add(first.text().substring(1));
        }
        while (cursor.peek().kind() == Kind.FIELD && !cursor.peek().afterSpace()) {
            if (base instanceof Operand.Literal || first.kind() == Kind.DOT) {
                throw cursor.unexpected(cursor.peek());
            }
            names.add(cursor.take().text().substring(1));
        }
        return names.isEmpty() ? base : new Operand.Chain(first.at(), base, names);
    }

    private Operand term(TemplateToken token, VariableSlots variables) {
        int at = token.at();
        try {
            return switch (token.kind()) {
                case DOT -> new Operand.Dot(at);
                case VARIABLE -> new Operand.Variable(at, slotOf(token, variables));
                case NUMBER -> new Operand.Literal(at, GoLiterals.number(token.text()));
                case CHARACTER -> new Operand.Literal(at, GoLiterals.character(token.text()));
                case STRING, RAW_STRING -> new Operand.Literal(at, GoValue.of(GoLiterals.string(token.text())));
                case WORD -> word(token);
                case LEFT -> parenthesized(token, variables);
                default -> throw cursor.unexpected(token);
            };
        } catch (GoValueException e) {
            throw cursor.error(token, e.problem());
        }
    }

    private Operand parenthesized(TemplateToken opener, VariableSlots variables) {
        cursor.enter(opener);
        Pipeline inner = pipeline(variables, 1);
        cursor.leave();
        if (!cursor.skip(Kind.RIGHT)) {
            throw cursor.error(opener, "this parenthesis is never closed");
        }
        return inner;
    }

    private Operand word(TemplateToken token) {
        if (token.is("true") || token.is("false")) {
            return new Operand.Literal(token.at(), GoValue.of(token.is("true")));
        } else if (token.is("nil")) {
            return new Operand.Literal(token.at(), GoValue.Nothing.NIL);
        } else if (KEYWORDS.contains(token.text())) {
            throw cursor.unexpected(token);
        } else if (!known.contains(token.text())) {
            var candidates = new ArrayList<>(KEYWORDS);
            candidates.addAll(known);
            String inSprig = "sprig_" + token.text();
            throw known.contains(inSprig)
                    ? undefined("function", token, "did you mean \"" + inSprig + "\"?")
                    : undefined("function", token, candidates);
        }
        mentioned.add(token.text());
        return new Operand.Function(token.at(), token.text());
    }

    private int slotOf(TemplateToken name, VariableSlots variables) {
        Integer slot = variables.slotOf(name.text());
        if (slot == null) {
            throw undefined("variable", name, variables.names());
        }
        return slot;
    }

    private TemplateException undefined(String kind, TemplateToken name, Collection<String> candidates) {
        String hint = NearNames.hint(name.text(), candidates);
        return undefined(kind, name, hint == null ? "" : ByteStrings.decode(hint));
    }

    private TemplateException undefined(String kind, TemplateToken name, String hint) {
        return cursor.error(
                name,
                kind + " " + ByteStrings.mention(name.text()) + " not defined" + (hint.isEmpty() ? "" : "; " + hint));
    }
}
