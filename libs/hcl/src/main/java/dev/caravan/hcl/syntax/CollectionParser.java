package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;

/** The collection parser reads tuples, objects and the {@code for} expressions that make them. */
final class CollectionParser {
    private final HclLexer lexer;

    CollectionParser(HclLexer lexer) {
        this.lexer = lexer;
    }

    Expr tuple(ExpressionParser expressions) {
        Span open = lexer.span();
        lexer.advance();
        if (atFor()) {
            return forExpression(expressions, open.start(), false);
        }
        var items = new ArrayList<Expr>();
        while (!lexer.accept(HclToken.CLOSE_BRACKET)) {
            if (lexer.token == HclToken.END || lexer.token == HclToken.CLOSE_BRACE) {
                throw new DiagnosticException(open, "this list has no closing bracket");
            }
            items.add(expressions.enclosed());
            if (!lexer.accept(HclToken.COMMA) && lexer.token != HclToken.CLOSE_BRACKET) {
                throw lexer.unexpected("a comma between the items of the list, or its closing bracket");
            }
        }
        return new Expr.Tuple(items, lexer.spanFrom(open.start()));
    }

    Expr object(ExpressionParser expressions) {
        Span open = lexer.span();
        lexer.advance();
        if (atFor()) {
            return forExpression(expressions, open.start(), true);
        }
        var entries = new ArrayList<Expr.Entry>();
        while (!lexer.accept(HclToken.CLOSE_BRACE)) {
            if (lexer.token == HclToken.END) {
                throw new DiagnosticException(open, "this object has no closing brace");
            }
            Expr key = key(expressions);
            boolean assigned = lexer.accept(HclToken.ASSIGN) || lexer.accept(HclToken.COLON);
            entries.add(new Expr.Entry(key, assigned ? expressions.toEndOfLine() : hcl1Block(expressions)));
            lexer.accept(HclToken.COMMA);
        }
        return new Expr.Mapping(entries, lexer.spanFrom(open.start()));
    }

    private boolean atFor() {
        return lexer.atWord("for") && lexer.peek() != '=' && lexer.peek() != ':';
    }

    /** A bare word is a key as it stands; in parentheses it is a reference. */
    private Expr key(ExpressionParser expressions) {
        boolean bare = lexer.token == HclToken.NAME;
        Expr key = expressions.toEndOfLine();
        if (!bare || !(key instanceof Expr.Reference || key instanceof Expr.Literal)) {
            return key;
        }
        if (key instanceof Expr.Reference reference && !reference.steps().isEmpty()) {
            lexer.state.tolerate(Diagnostic.error(
                    key.span(), "this key is ambiguous", "put a name in quotes, or a reference in parentheses"));
        }
        return new Expr.Literal(Value.of(key.span().text()), key.span());
    }

    /** HCL1 lets a block stand within an object, and reads it as a list of one object for each level of labels. */
    private Expr hcl1Block(ExpressionParser expressions) {
        int start = lexer.start;
        lexer.state.enter(lexer.source, start);
        Expr object;
        if (lexer.token == HclToken.OPEN_BRACE) {
            object = object(expressions);
        } else if (lexer.token == HclToken.QUOTE && !lexer.startsLine) {
            var label = new Expr.Literal(Value.of(expressions.word("a label")), lexer.spanFrom(start));
            object = new Expr.Mapping(List.of(new Expr.Entry(label, hcl1Block(expressions))), label.span());
        } else {
            throw lexer.unexpected("\"=\" after the key");
        }
        lexer.state.leave();
        return new Expr.Tuple(List.of(object), lexer.spanFrom(start));
    }

    private Expr forExpression(ExpressionParser expressions, int start, boolean object) {
        lexer.advance();
        Expr.Loop loop = expressions.loop();
        lexer.expect(HclToken.COLON, "\":\" after the collection");
        Expr key = null;
        if (object) {
            key = expressions.enclosed();
            lexer.expect(HclToken.ARROW, "\"=>\" between the key and the value");
        }
        Expr value = expressions.enclosed();
        boolean grouped = object && lexer.accept(HclToken.ELLIPSIS);
        Expr filter = lexer.acceptWord("if") ? expressions.enclosed() : null;
        lexer.expect(object ? HclToken.CLOSE_BRACE : HclToken.CLOSE_BRACKET, "the end of the \"for\" expression");
        return new Expr.For(loop, key, value, grouped, filter, lexer.spanFrom(start));
    }
}
