package dev.caravan.template.syntax;

import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.syntax.TemplateToken.Kind;
import dev.caravan.template.value.ByteStrings;
import java.util.ArrayList;
import java.util.List;

/** The lexer cuts a template into tokens. Comments and trim marks end here. */
final class TemplateLexer {
    private final List<TemplateToken> tokens = new ArrayList<>();
    private final String source;
    private final String left;
    private final String right;
    private int at;
    private boolean afterSpace;

    private TemplateLexer(String source, String left, String right) {
        this.source = source;
        this.left = left;
        this.right = right;
    }

    static List<TemplateToken> tokens(String source, String left, String right) {
        var lexer = new TemplateLexer(source, left, right);
        while (lexer.text()) {
            lexer.action();
        }
        lexer.add(Kind.END, lexer.at);
        return lexer.tokens;
    }

    /** Reads up to the next action, and says whether there is one. */
    private boolean text() {
        int open = source.indexOf(left, at);
        int end = open < 0 ? source.length() : open;
        if (open >= 0 && trimsLeft(open + left.length())) {
            while (end > at && isSpace(end - 1)) {
                end--;
            }
        }
        if (end > at) {
            add(Kind.TEXT, end);
        }
        at = open < 0 ? source.length() : open;
        return open >= 0;
    }

    private void action() {
        int open = at;
        int inside = at + left.length() + (trimsLeft(at + left.length()) ? 2 : 0);
        if (source.startsWith("/*", inside)) {
            comment(open, inside);
            return;
        }
        add(Kind.OPEN, inside);
        while (closeEnd() < 0) {
            if (at >= source.length()) {
                throw error(open, "this action is never closed with " + ByteStrings.mention(right));
            } else if (isSpace(at)) {
                afterSpace = true;
                at++;
            } else {
                token();
            }
        }
        add(Kind.CLOSE, at);
        close();
    }

    private void comment(int open, int inside) {
        int end = source.indexOf("*/", inside + 2);
        if (end < 0) {
            throw error(open, "this comment is never closed");
        }
        at = end + 2;
        if (closeEnd() < 0) {
            throw error(at, "a comment must end right before " + ByteStrings.mention(right));
        }
        close();
    }

    private void close() {
        boolean trims = trimsRight();
        at = closeEnd();
        while (trims && isSpace(at)) {
            at++;
        }
    }

    private int closeEnd() {
        return trimsRight() ? at + 2 + right.length() : source.startsWith(right, at) ? at + right.length() : -1;
    }

    private boolean trimsLeft(int inside) {
        return peek(inside) == '-' && isSpace(inside + 1);
    }

    private boolean trimsRight() {
        return isSpace(at) && peek(at + 1) == '-' && source.startsWith(right, at + 2);
    }

    private void token() {
        char c = peek(at);
        switch (c) {
            case '=' -> add(Kind.ASSIGN, at + 1);
            case '|' -> add(Kind.PIPE, at + 1);
            case ',' -> add(Kind.COMMA, at + 1);
            case '(' -> add(Kind.LEFT, at + 1);
            case ')' -> add(Kind.RIGHT, at + 1);
            case '"' -> quoted(Kind.STRING, c);
            case '\'' -> quoted(Kind.CHARACTER, c);
            case '`' -> quoted(Kind.RAW_STRING, c);
            case '$' -> name(Kind.VARIABLE, at + 1);
            default -> {
                if (source.startsWith(":=", at)) {
                    add(Kind.DECLARE, at + 2);
                } else if (c == '+' || c == '-' || isDigit(at) || (c == '.' && isDigit(at + 1))) {
                    number();
                } else if (c == '.') {
                    name(isLetter(at + 1) ? Kind.FIELD : Kind.DOT, at + 1);
                } else if (isLetter(at)) {
                    name(Kind.WORD, at);
                } else {
                    throw unexpected(at, "");
                }
            }
        }
    }

    private void quoted(Kind kind, char quote) {
        boolean raw = kind == Kind.RAW_STRING;
        int end = at + 1;
        while (peek(end) != quote) {
            end += !raw && peek(end) == '\\' ? 1 : 0;
            if (end >= source.length() || (!raw && peek(end) == '\n')) {
                throw error(at, "this quote is never closed");
            }
            end++;
        }
        add(kind, end + 1);
    }

    private void name(Kind kind, int from) {
        int end = from;
        while (isLetter(end)) {
            end += ByteStrings.width(source, end);
        }
        boolean ends = end == source.length() || isSpace(end) || ".,|:()".indexOf(peek(end)) >= 0;
        if (!ends && !source.startsWith(right, end)) {
            boolean dashed = kind == Kind.FIELD && peek(end) == '-';
            throw unexpected(end, dashed ? "; read such a key with index, as in: index . \"a-b\"" : "");
        }
        add(kind, end);
    }

    /** Takes all that could belong to a number, and leaves the judging to {@link GoLiterals}. */
    private void number() {
        int first = peek(at) == '+' || peek(at) == '-' ? at + 1 : at;
        String exponents = source.regionMatches(true, first, "0x", 0, 2) ? "pP" : "eE";
        int end = first;
        while (isLetter(end)
                || peek(end) == '.'
                || (end > first && "+-".indexOf(peek(end)) >= 0 && exponents.indexOf(peek(end - 1)) >= 0)) {
            end += ByteStrings.width(source, end);
        }
        add(Kind.NUMBER, end);
    }

    private void add(Kind kind, int end) {
        if (tokens.size() >= TemplateLimits.TOKENS) {
            throw error(at, "the template has more than " + TemplateLimits.TOKENS + " tokens");
        }
        tokens.add(new TemplateToken(kind, source.substring(at, end), at, afterSpace));
        afterSpace = false;
        at = end;
    }

    private char peek(int index) {
        return index < source.length() ? source.charAt(index) : 0;
    }

    private boolean isSpace(int index) {
        return " \t\r\n".indexOf(peek(index)) >= 0;
    }

    private boolean isDigit(int index) {
        return peek(index) >= '0' && peek(index) <= '9';
    }

    private boolean isLetter(int index) {
        return index < source.length()
                && (peek(index) == '_' || Character.isLetterOrDigit(ByteStrings.codePoint(source, index)));
    }

    private TemplateException unexpected(int index, String hint) {
        String character = source.substring(index, index + ByteStrings.width(source, index));
        return error(index, "unexpected character " + ByteStrings.mention(character) + hint);
    }

    private TemplateException error(int index, String problem) {
        return TemplateException.at(source, index, problem);
    }
}
