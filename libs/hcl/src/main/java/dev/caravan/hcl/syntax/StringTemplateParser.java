package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;

/** This parser cuts a quoted string, a heredoc or a bare template into pieces. */
final class StringTemplateParser {
    private final HclLexer lexer;
    private final ExpressionParser expressions;
    private final String text;
    private final boolean quoted;
    private final List<TemplatePiece> pieces = new ArrayList<>();
    private final StringBuilder literal = new StringBuilder();
    private boolean stripNext;
    private int position;

    private StringTemplateParser(HclLexer lexer, ExpressionParser expressions, boolean quoted, int position) {
        this.lexer = lexer;
        this.expressions = expressions;
        this.text = lexer.text;
        this.quoted = quoted;
        this.position = position;
    }

    static Expr quoted(HclLexer lexer, ExpressionParser expressions) {
        int start = lexer.start;
        int close = lexer.plainEnd(lexer.end);
        if (lexer.at(close) == '"') {
            String plain = lexer.text.substring(lexer.end, close);
            lexer.resumeAt(close + 1);
            return StringTemplateBuilder.literal(plain, lexer.spanFrom(start));
        }
        var parser = new StringTemplateParser(lexer, expressions, true, lexer.end);
        parser.restOfLine();
        if (lexer.at(parser.position) != '"') {
            throw new DiagnosticException(
                    lexer.source.span(start, parser.position),
                    "this string has no closing quote",
                    "text of several lines takes a heredoc (<<EOT) or \\n");
        }
        parser.endText();
        lexer.resumeAt(parser.position + 1);
        return StringTemplateBuilder.of(parser.pieces, lexer.spanFrom(start), lexer.state);
    }

    static Expr heredoc(HclLexer lexer, ExpressionParser expressions) {
        Span opening = lexer.span();
        boolean indented = lexer.at(lexer.start + 2) == '-';
        String marker = opening.text().substring(indented ? 3 : 2);
        var parser = new StringTemplateParser(lexer, expressions, false, lexer.lineEnd(lexer.end) + 1);
        while (!parser.atLine(marker)) {
            if (parser.position >= lexer.text.length()) {
                throw new DiagnosticException(
                        opening, "this heredoc never ends: no line holds only " + Diagnostic.quote(marker));
            }
            parser.wholeLine();
        }
        if (indented) {
            StringTemplateBuilder.unindent(parser.pieces);
        }
        lexer.resumeAt(lexer.lineEnd(parser.position));
        return StringTemplateBuilder.of(parser.pieces, lexer.spanFrom(opening.start()), lexer.state);
    }

    static Expr bare(SourceText source, ParseState state) {
        var lexer = new HclLexer(source, state);
        var parser = new StringTemplateParser(lexer, new ExpressionParser(lexer), false, 0);
        while (parser.position < lexer.text.length()) {
            parser.wholeLine();
        }
        return StringTemplateBuilder.of(parser.pieces, source.span(0, lexer.text.length()), state);
    }

    /** Returns whether text was plainly meant as HCL2, however broken it is. */
    static boolean usesDeclarations(String text) {
        return text.contains("var.") || text.contains("local.");
    }

    private boolean atLine(String marker) {
        int first = position;
        while (lexer.at(first) == ' ' || lexer.at(first) == '\t') {
            first++;
        }
        return text.startsWith(marker, first)
                && text.substring(first + marker.length(), lexer.lineEnd(first)).isBlank();
    }

    private void wholeLine() {
        lexer.state.count(lexer.source, position);
        restOfLine();
        if (position < text.length()) {
            literal.append('\n');
            position++;
        }
        endText();
    }

    private void restOfLine() {
        int plain = position;
        while (position < text.length()) {
            char c = text.charAt(position);
            if (c == '\n' || (quoted && c == '"')) {
                break;
            }
            if (c == '$' || c == '%' || (quoted && c == '\\')) {
                literal.append(text, plain, position);
                special(c);
                plain = position;
            } else {
                position++;
            }
        }
        literal.append(text, plain, position);
    }

    private void special(char c) {
        if (c == '\\') {
            position = Escapes.hcl(lexer.source, position, literal);
        } else if (lexer.at(position + 1) == '{') {
            sequenceOrText();
        } else if (lexer.at(position + 1) == c && lexer.at(position + 2) == '{') {
            literal.append(c).append('{');
            position += 3;
        } else {
            literal.append(c);
            position++;
        }
    }

    /** HCL1 never looked inside {@code ${...}}, so old files hold shell syntax there. */
    private void sequenceOrText() {
        int start = position;
        int depth = lexer.state.depth;
        try {
            sequence();
        } catch (DiagnosticException mistake) {
            lexer.state.depth = depth;
            int end = closingBrace(start);
            if (end < 0
                    || !lexer.state.mayReread(Math.max(end, lexer.end) - start)
                    || usesDeclarations(text.substring(start, end))) {
                throw mistake;
            }
            Span span = lexer.source.span(start, end);
            char sign = text.charAt(start);
            Diagnostic cause = mistake.diagnostics().getFirst();
            String hint = "to keep this as text, write " + sign + sign + "{ in place of " + sign + "{";
            lexer.state.keepAsText(span, Diagnostic.error(span, cause.message(), hint));
            literal.append(text, start, end);
            position = end;
        }
    }

    /** Returns the position just past the brace that closes the sequence on the same line, or -1. */
    private int closingBrace(int start) {
        int open = 0;
        for (int i = start + 1; i < text.length() && text.charAt(i) != '\n'; i++) {
            if (text.charAt(i) == '{') {
                open++;
            } else if (text.charAt(i) == '}' && --open == 0) {
                return i + 1;
            }
        }
        return -1;
    }

    private void sequence() {
        int start = position;
        boolean stripBefore = lexer.at(start + 2) == '~';
        lexer.resumeAt(start + (stripBefore ? 3 : 2));
        TemplatePiece piece =
                text.charAt(start) == '$' ? new TemplatePiece.Interpolation(expressions.enclosed()) : directive(start);
        if (lexer.token != HclToken.CLOSE_BRACE && lexer.token != HclToken.STRIP_CLOSE_BRACE) {
            throw lexer.unexpected("a closing brace to end \"" + text.charAt(start) + "{\"");
        }
        endText();
        if (stripBefore && !pieces.isEmpty() && pieces.getLast() instanceof TemplatePiece.Text(String before)) {
            pieces.set(pieces.size() - 1, new TemplatePiece.Text(before.stripTrailing()));
        }
        pieces.add(piece);
        stripNext = lexer.token == HclToken.STRIP_CLOSE_BRACE;
        position = lexer.end;
    }

    private TemplatePiece directive(int start) {
        if (lexer.acceptWord("if")) {
            return new TemplatePiece.If(expressions.enclosed(), lexer.spanFrom(start));
        }
        if (lexer.acceptWord("for")) {
            return new TemplatePiece.For(expressions.loop(), lexer.spanFrom(start));
        }
        for (String word : List.of("else", "endif", "endfor")) {
            if (lexer.acceptWord(word)) {
                return new TemplatePiece.Closer(word, lexer.spanFrom(start));
            }
        }
        throw lexer.unexpected("if, else, endif, for or endfor after \"%{\"");
    }

    private void endText() {
        if (!literal.isEmpty()) {
            pieces.add(new TemplatePiece.Text(stripNext ? literal.toString().stripLeading() : literal.toString()));
            literal.setLength(0);
            stripNext = false;
        }
    }
}
