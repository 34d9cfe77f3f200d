package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.value.HclNumbers;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;

/** This parser reads JSON into expressions, and keeps the places, order and repeated keys that HCL needs. */
final class HclJsonParser {
    private final SourceText source;
    private final String text;
    private final ParseState state;
    private final boolean templates;
    private int position;

    HclJsonParser(SourceText source, ParseState state, boolean templates) {
        this.source = source;
        this.text = source.text();
        this.state = state;
        this.templates = templates;
    }

    List<BodyItem> file() {
        Expr root = document();
        var items = new ArrayList<BodyItem>();
        for (Expr part : root instanceof Expr.Tuple tuple ? tuple.items() : List.of(root)) {
            if (!(part instanceof Expr.Mapping mapping)) {
                throw new DiagnosticException(part.span(), "expected a JSON object");
            }
            for (Expr.Entry entry : mapping.entries()) {
                items.add(new BodyItem.Assignment(
                        JsonKeys.name(entry.key()), entry.key().span(), entry.value()));
            }
        }
        return items;
    }

    Expr document() {
        Expr value = value();
        next();
        if (position < text.length()) {
            throw unexpected("the end of the file");
        }
        return value;
    }

    private Expr value() {
        char first = next();
        state.count(source, position);
        state.enter(source, position);
        Expr value = switch (first) {
            case '{' -> object();
            case '[' -> array();
            case '"' -> string();
            default -> word();
        };
        state.leave();
        return value;
    }

    private Expr object() {
        int start = position++;
        var entries = new ArrayList<Expr.Entry>();
        while (more(start, '}', entries.isEmpty())) {
            if (next() != '"') {
                throw unexpected("a key in double quotes");
            }
            Expr key = value();
            if (next() != ':') {
                throw unexpected("a colon after the key");
            }
            position++;
            entries.add(new Expr.Entry(key, value()));
        }
        return new Expr.Mapping(entries, source.span(start, position));
    }

    private Expr array() {
        int start = position++;
        var items = new ArrayList<Expr>();
        while (more(start, ']', items.isEmpty())) {
            items.add(value());
        }
        return new Expr.Tuple(items, source.span(start, position));
    }

    /** Takes the comma before another member, or the closer. A missing or extra comma does not end the reading. */
    private boolean more(int start, char closer, boolean first) {
        char c = next();
        if (position >= text.length()) {
            throw new DiagnosticException(
                    source.span(start, start + 1), "this has no closing " + (closer == '}' ? "brace" : "bracket"));
        }
        if (!first && c == ',') {
            Span comma = source.span(position, ++position);
            if (next() == closer) {
                state.problems.error(comma, "JSON allows no comma after the last member");
            }
        } else if (!first && c != closer) {
            DiagnosticException missing = unexpected("a comma or \"" + closer + "\"");
            if (c != '"' && c != '{') {
                throw missing;
            }
            missing.reportTo(state.problems);
        }
        if (next() != closer) {
            return true;
        }
        position++;
        return false;
    }

    private Expr string() {
        int start = position++;
        var decoded = new StringBuilder();
        while (position < text.length() && text.charAt(position) >= ' ' && text.charAt(position) != '"') {
            if (text.charAt(position) == '\\') {
                position = Escapes.json(source, position, decoded);
            } else {
                decoded.append(text.charAt(position++));
            }
        }
        if (position >= text.length() || text.charAt(position) == '\n' || text.charAt(position) == '\r') {
            throw new DiagnosticException(source.span(start, position), "this string has no closing quote");
        }
        if (text.charAt(position) != '"') {
            throw new DiagnosticException(
                    source.span(position, position + 1), "a control character in a string must be escaped");
        }
        return template(decoded.toString(), source.span(start, ++position));
    }

    private Expr template(String content, Span span) {
        if (!templates || !(content.contains("${") || content.contains("%{"))) {
            return StringTemplateBuilder.literal(content, span);
        }
        int depth = state.depth;
        try {
            return StringTemplateParser.bare(SourceText.embedded(content, span), state);
        } catch (DiagnosticException mistake) {
            state.depth = depth;
            mistake.reportTo(state.problems);
            return StringTemplateBuilder.literal(content, span);
        }
    }

    private Expr word() {
        int start = position;
        while (position < text.length()
                && (Character.isLetterOrDigit(text.charAt(position)) || "+-.".indexOf(text.charAt(position)) >= 0)) {
            position++;
        }
        if (position == start) {
            throw unexpected("a JSON value");
        }
        Span span = source.span(start, position);
        Value value = switch (span.text()) {
            case "true" -> Value.TRUE;
            case "false" -> Value.FALSE;
            case "null" -> Value.NULL;
            default ->
                Value.of(HclNumbers.parse(span.text())
                        .orElseThrow(() -> new DiagnosticException(
                                span, "this is not a JSON value", "strings take double quotes")));
        };
        return new Expr.Literal(value, span);
    }

    /** Skips blanks, and returns the character after them. */
    private char next() {
        while (position < text.length() && " \n\t\r".indexOf(text.charAt(position)) >= 0) {
            position++;
        }
        return position < text.length() ? text.charAt(position) : '\0';
    }

    private DiagnosticException unexpected(String wanted) {
        if (position >= text.length()) {
            return new DiagnosticException(
                    source.span(position, position), "expected " + wanted + ", but the file ends");
        }
        Span span = source.span(position, text.offsetByCodePoints(position, 1));
        String found = text.charAt(position) == '"' ? "a string" : Diagnostic.quote(span.text());
        return new DiagnosticException(span, "expected " + wanted + ", but found " + found);
    }
}
