package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.value.Value;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;

/** This builder turns a row of pieces into an expression, matching directives with their ends. */
final class StringTemplateBuilder {
    private final List<TemplatePiece> pieces;
    private final Span span;
    private final ParseState state;
    private int next;

    private StringTemplateBuilder(List<TemplatePiece> pieces, Span span, ParseState state) {
        this.pieces = pieces;
        this.span = span;
        this.state = state;
    }

    static Expr of(List<TemplatePiece> pieces, Span span, ParseState state) {
        if (pieces.size() == 1 && pieces.getFirst() instanceof TemplatePiece.Text(String text)) {
            return literal(text, span);
        }
        // A lone interpolation keeps its type: "${[1]}" is a list.
        if (pieces.size() == 1 && pieces.getFirst() instanceof TemplatePiece.Interpolation(Expr expr)) {
            return expr;
        }
        var tree = new StringTemplateBuilder(pieces, span, state);
        Expr whole = tree.run();
        if (tree.next < pieces.size() && pieces.get(tree.next) instanceof TemplatePiece.Closer(String word, Span at)) {
            throw new DiagnosticException(at, "this \"" + word + "\" has no directive to belong to");
        }
        return whole;
    }

    /** HCL's strings are in Unicode's composed form, whichever way the editor saved an accent. */
    static Expr literal(String text, Span span) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= '\u0300') {
                return new Expr.Literal(Value.of(Composition.of(text)), span);
            }
        }
        return new Expr.Literal(Value.of(text), span);
    }

    /** Removes the indentation that all lines share. Blank lines neither count nor change. */
    static void unindent(List<TemplatePiece> pieces) {
        var lineStarts = new ArrayList<Integer>();
        int shared = Integer.MAX_VALUE;
        boolean atLineStart = true;
        for (int i = 0; i < pieces.size(); i++) {
            String text = pieces.get(i) instanceof TemplatePiece.Text(String written) ? written : null;
            boolean endsLine = text != null && text.endsWith("\n");
            if (atLineStart && text == null) {
                return;
            }
            if (atLineStart && text != null && !(endsLine && text.isBlank())) {
                shared = Math.min(shared, text.length() - text.stripLeading().length());
                lineStarts.add(i);
            }
            atLineStart = endsLine;
        }
        for (int i : lineStarts) {
            pieces.set(
                    i,
                    new TemplatePiece.Text(
                            ((TemplatePiece.Text) pieces.get(i)).text().substring(shared)));
        }
    }

    /** Reads up to the next closer, or the end. */
    private Expr run() {
        var parts = new ArrayList<Expr>();
        var text = new StringBuilder();
        while (next < pieces.size() && !(pieces.get(next) instanceof TemplatePiece.Closer)) {
            TemplatePiece piece = pieces.get(next++);
            if (piece instanceof TemplatePiece.Text(String more)) {
                text.append(more);
                continue;
            }
            if (!text.isEmpty()) {
                parts.add(literal(text.toString(), span));
                text.setLength(0);
            }
            parts.add(computed(piece));
        }
        Expr tail = literal(text.toString(), span);
        if (parts.isEmpty()) {
            return tail;
        }
        parts.add(tail);
        return new Expr.Template(parts, span);
    }

    private Expr computed(TemplatePiece piece) {
        return switch (piece) {
            case TemplatePiece.Interpolation(Expr expr) -> expr;
            case TemplatePiece.If(Expr condition, Span at) -> {
                Expr then = nested(at);
                Expr otherwise = accept("else") ? nested(at) : literal("", at);
                close("endif", at);
                yield new Expr.TemplateIf(condition, then, otherwise, at);
            }
            case TemplatePiece.For(Expr.Loop loop, Span at) -> {
                Expr body = nested(at);
                close("endfor", at);
                yield new Expr.TemplateFor(loop, body, at);
            }
            case TemplatePiece.Text _, TemplatePiece.Closer _ ->
                throw new IllegalArgumentException("not computed: " + piece);
        };
    }

    private Expr nested(Span at) {
        state.enter(at.source(), at.start());
        Expr body = run();
        state.leave();
        return body;
    }

    private boolean accept(String wanted) {
        if (next < pieces.size()
                && pieces.get(next) instanceof TemplatePiece.Closer(String word, Span _)
                && word.equals(wanted)) {
            next++;
            return true;
        }
        return false;
    }

    private void close(String word, Span opening) {
        if (!accept(word)) {
            throw new DiagnosticException(opening, "this directive has no %{ " + word + " }");
        }
    }

    private static final class Composition {
        /** This is unicode's own bound for stream-safe text. Sorting a longer run of marks takes quadratic time. */
        private static final int LONGEST_RUN = 30;

        static String of(String text) {
            int run = 0;
            for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
                int type = Character.getType(text.codePointAt(i));
                run = type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK ? run + 1 : 0;
                if (run > LONGEST_RUN) {
                    return text;
                }
            }
            return Normalizer.normalize(text, Normalizer.Form.NFC);
        }
    }
}
