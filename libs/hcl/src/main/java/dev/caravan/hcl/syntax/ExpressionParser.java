package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.HclLimits;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.syntax.Expr.Step;
import dev.caravan.hcl.value.HclNumbers;
import dev.caravan.hcl.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** This parser reads expressions by precedence climbing, and leaves collections to {@link CollectionParser}. */
final class ExpressionParser {
    private final HclLexer lexer;
    private final CollectionParser collections;
    private boolean endsAtNewline;

    ExpressionParser(HclLexer lexer) {
        this.lexer = lexer;
        this.collections = new CollectionParser(lexer);
    }

    /** Parses an expression in a body or an object, which a new line ends. */
    Expr toEndOfLine() {
        return expression(true);
    }

    /** Parses an expression within brackets of some kind, where new lines mean nothing. */
    Expr enclosed() {
        return expression(false);
    }

    /** Parses a name or label: a string without interpolation, or a bare word, which HCL1 lets hold dots. */
    String word(String description) {
        int start = lexer.start;
        if (lexer.token == HclToken.QUOTE) {
            if (StringTemplateParser.quoted(lexer, this) instanceof Expr.Literal(Value.Str(String text), Span _)) {
                return text;
            }
            return hcl1Label(lexer.spanFrom(start));
        }
        if (lexer.token != HclToken.NAME) {
            throw lexer.unexpected(description);
        }
        int end = lexer.end;
        while (lexer.at(end) == '.') {
            end = lexer.nameEnd(end + 1);
        }
        lexer.resumeAt(end);
        return lexer.text.substring(start, end);
    }

    private String hcl1Label(Span span) {
        var error = Diagnostic.error(
                span, "a name or label cannot hold an interpolation", "a dynamic block can compute its labels");
        if (StringTemplateParser.usesDeclarations(span.text())) {
            throw new DiagnosticException(List.of(error));
        }
        lexer.state.keepAsText(span, error);
        return lexer.text.substring(span.start() + 1, span.end() - 1);
    }

    private Expr expression(boolean newlineEnds) {
        boolean outer = endsAtNewline;
        endsAtNewline = newlineEnds;
        int start = lexer.start;
        lexer.state.enter(lexer.source, start);
        try {
            Expr condition = operation(1);
            if (!continues() || !lexer.accept(HclToken.QUESTION)) {
                return condition;
            }
            Expr then = expression(newlineEnds);
            lexer.expect(HclToken.COLON, "\":\" and the value for when the condition is false");
            Expr otherwise = expression(newlineEnds);
            return new Expr.Conditional(condition, then, otherwise, lexer.spanFrom(start));
        } finally {
            lexer.state.leave();
            endsAtNewline = outer;
        }
    }

    private boolean continues() {
        return !(endsAtNewline && lexer.startsLine);
    }

    private Expr operation(int lowest) {
        int start = lexer.start;
        Expr left = unary();
        while (continues() && lexer.token.precedence >= lowest) {
            int precedence = lexer.token.precedence;
            var operands = new ArrayList<>(List.of(left));
            var operators = new ArrayList<HclToken>();
            while (continues() && lexer.token.precedence == precedence) {
                operators.add(lexer.token);
                lexer.advance();
                operands.add(operation(precedence + 1));
            }
            left = new Expr.Operation(operands, operators, lexer.spanFrom(start));
        }
        return left;
    }

    private Expr unary() {
        HclToken operator = lexer.token;
        int start = lexer.start;
        if (operator != HclToken.MINUS && operator != HclToken.NOT) {
            Expr subject = primary();
            List<Step> steps = steps();
            return steps.isEmpty() ? subject : traversal(subject, steps, start);
        }
        lexer.state.enter(lexer.source, start);
        lexer.advance();
        Expr operand = unary();
        lexer.state.leave();
        return new Expr.Unary(operator, operand, lexer.spanFrom(start));
    }

    private Expr traversal(Expr subject, List<Step> steps, int start) {
        int constant = 0;
        Expr head = subject;
        if (subject instanceof Expr.Reference(String root, List<Step.Key> _, Span span) && span.start() == start) {
            var keys = new ArrayList<Step.Key>();
            while (constant < steps.size() && steps.get(constant) instanceof Step.Key key) {
                keys.add(key);
                constant++;
            }
            head = keys.isEmpty()
                    ? subject
                    : new Expr.Reference(root, keys, span.to(keys.getLast().span()));
        }
        return constant == steps.size()
                ? head
                : new Expr.Traversal(head, steps.subList(constant, steps.size()), lexer.spanFrom(start));
    }

    private List<Step> steps() {
        if (!atStep()) {
            return List.of();
        }
        var steps = new ArrayList<Step>();
        while (atStep()) {
            int start = lexer.start;
            if (lexer.accept(HclToken.DOT)) {
                steps.add(lexer.accept(HclToken.STAR) ? attributeSplat() : attribute(start));
            } else {
                lexer.advance();
                steps.add(lexer.accept(HclToken.STAR) ? fullSplat() : index(start));
            }
        }
        return steps;
    }

    private boolean atStep() {
        return (lexer.token == HclToken.DOT || lexer.token == HclToken.OPEN_BRACKET) && continues();
    }

    private Step attribute(int start) {
        Value key = lexer.token == HclToken.NUMBER ? number() : Value.of(lexer.takeName("a name after the dot"));
        return new Step.Key(key, lexer.spanFrom(start));
    }

    private Step index(int start) {
        Expr key = enclosed();
        lexer.expect(HclToken.CLOSE_BRACKET, "\"]\" to close the index");
        return key instanceof Expr.Literal(Value value, Span _)
                ? new Step.Key(value, lexer.spanFrom(start))
                : new Step.Index(key);
    }

    /** The older {@code .*} covers only the dotted steps after it. */
    private Step attributeSplat() {
        var each = new ArrayList<Step>();
        while (lexer.token == HclToken.DOT && continues()) {
            int start = lexer.start;
            lexer.advance();
            each.add(attribute(start));
        }
        return new Step.Splat(each);
    }

    private Step fullSplat() {
        lexer.expect(HclToken.CLOSE_BRACKET, "\"]\" after \"[*\"");
        lexer.state.enter(lexer.source, lexer.start);
        List<Step> each = steps();
        lexer.state.leave();
        return new Step.Splat(each);
    }

    private Expr primary() {
        Span span = lexer.span();
        return switch (lexer.token) {
            case QUOTE -> StringTemplateParser.quoted(lexer, this);
            case HEREDOC -> StringTemplateParser.heredoc(lexer, this);
            case NUMBER -> new Expr.Literal(number(), span);
            case NAME -> named(span);
            case OPEN_BRACKET -> collections.tuple(this);
            case OPEN_BRACE -> collections.object(this);
            case OPEN_PAREN -> {
                lexer.advance();
                Expr inner = enclosed();
                lexer.expect(HclToken.CLOSE_PAREN, "a closing parenthesis");
                yield inner;
            }
            default -> throw lexer.unexpected("a value");
        };
    }

    private Value number() {
        Span span = lexer.span();
        String digits = span.text();
        if (Character.isLetter(lexer.at(lexer.end))) {
            throw new DiagnosticException(
                    lexer.source.span(lexer.start, lexer.nameEnd(lexer.end)),
                    "this is not a number",
                    "a value with a unit is a string, as in \"30s\"");
        }
        Optional<BigDecimal> number = digits.startsWith("0x") && digits.length() <= 18
                ? Optional.of(new BigDecimal(new BigInteger(digits.substring(2), 16)))
                : HclNumbers.parse(digits);
        if (number.isEmpty()) {
            throw new DiagnosticException(
                    span, "this number is too long: the limit is " + HclLimits.DIGITS + " digits");
        }
        lexer.advance();
        return Value.of(number.get());
    }

    private Expr named(Span span) {
        String name = lexer.takeName("a name");
        if (lexer.token == HclToken.OPEN_PAREN && continues()) {
            return call(name, span);
        }
        return switch (name) {
            case "true" -> new Expr.Literal(Value.TRUE, span);
            case "false" -> new Expr.Literal(Value.FALSE, span);
            case "null" -> new Expr.Literal(Value.NULL, span);
            default -> new Expr.Reference(name, List.of(), span);
        };
    }

    private Expr call(String name, Span nameSpan) {
        lexer.advance();
        var arguments = new ArrayList<Expr>();
        boolean expand = false;
        while (lexer.token != HclToken.CLOSE_PAREN) {
            arguments.add(enclosed());
            expand = lexer.accept(HclToken.ELLIPSIS);
            if (expand || !lexer.accept(HclToken.COMMA)) {
                break;
            }
        }
        lexer.expect(HclToken.CLOSE_PAREN, "a comma or a closing parenthesis in the call of " + Diagnostic.quote(name));
        return new Expr.Call(name, nameSpan, arguments, expand, lexer.spanFrom(nameSpan.start()));
    }

    /** Parses {@code key, value in collection}, after the word "for". */
    Expr.Loop loop() {
        String first = lexer.takeName("a name after \"for\"");
        String second = lexer.accept(HclToken.COMMA) ? lexer.takeName("a second name after the comma") : null;
        if (!lexer.acceptWord("in")) {
            throw lexer.unexpected("\"in\"");
        }
        Expr collection = enclosed();
        return second == null ? new Expr.Loop(null, first, collection) : new Expr.Loop(first, second, collection);
    }
}
