package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import java.util.HexFormat;

/**
 * The lexer holds the current token and reads no further. The inside of a string or heredoc is left to {@link
 * StringTemplateParser}, which takes over at {@link #end} and hands back through {@link #resumeAt}.
 */
final class HclLexer {
    final SourceText source;
    final String text;
    final ParseState state;

    /** The text is copied here, because the quick compiler reads an array several times as fast as a string. */
    private final char[] chars;

    HclToken token = HclToken.END;
    int start;
    int end;
    int previousEnd;
    boolean startsLine;

    HclLexer(SourceText source, ParseState state) {
        this.source = source;
        this.text = source.text();
        this.chars = text.toCharArray();
        this.state = state;
    }

    void resumeAt(int position) {
        end = position;
        advance();
    }

    void advance() {
        previousEnd = end;
        startsLine = end == 0;
        start = skipBlanks(end);
        state.count(source, start);
        token = scan();
    }

    boolean accept(HclToken wanted) {
        if (token != wanted) {
            return false;
        }
        advance();
        return true;
    }

    void expect(HclToken wanted, String description) {
        if (!accept(wanted)) {
            throw unexpected(description);
        }
    }

    boolean atWord(String word) {
        return token == HclToken.NAME && end - start == word.length() && text.startsWith(word, start);
    }

    boolean acceptWord(String word) {
        return atWord(word) && accept(HclToken.NAME);
    }

    String takeName(String description) {
        String name = text.substring(start, end);
        expect(HclToken.NAME, description);
        return name;
    }

    Span span() {
        return source.span(start, end);
    }

    /** Returns the span from {@code from} to the end of the last token taken. */
    Span spanFrom(int from) {
        return source.span(from, previousEnd);
    }

    /** Returns the first character of the next token. */
    char peek() {
        return at(skipBlanks(end));
    }

    char at(int position) {
        return position < chars.length ? chars[position] : '\0';
    }

    DiagnosticException unexpected(String wanted) {
        if (token == HclToken.INVALID) {
            return new DiagnosticException(span(), invalidBecause());
        }
        String found = switch (token) {
            case END -> "the end of the file";
            case QUOTE -> "a string";
            case HEREDOC -> "a heredoc";
            default -> Diagnostic.quote(span().text());
        };
        return new DiagnosticException(span(), "expected " + wanted + ", but found " + found);
    }

    private String invalidBecause() {
        int c = text.codePointAt(start);
        return switch (c) {
            case '`' ->
                text.startsWith("```", start)
                        ? "this is a fence from Markdown: remove it, and the one at the end"
                        : "strings take double quotes (\"), not backticks";
            case '\'', '\u2018', '\u2019' -> "strings take double quotes (\"), not single quotes";
            case '\u201C', '\u201D' -> "strings take straight double quotes (\"), not curly quotes";
            case '/' -> "this comment is never closed with */";
            case '<' -> "a heredoc starts with <<MARKER or <<-MARKER, and then a new line";
            case ';' -> "statements are separated by new lines, not by semicolons";
            case '$' -> "\"$\" has a meaning only within a quoted string, as in \"${name}\"";
            default -> "the character %s (U+%04X) has no meaning here".formatted(Diagnostic.quote(span().text()), c);
        };
    }

    private int skipBlanks(int from) {
        int i = from;
        while (i < chars.length) {
            char c = chars[i];
            if (c == ' ' || c == '\t' || c == '\r') {
                i++;
            } else if (c == '\n') {
                startsLine = true;
                i++;
            } else if (c == '#' || (c == '/' && at(i + 1) == '/')) {
                i = lineEnd(i);
            } else if (c == '/' && at(i + 1) == '*') {
                int close = text.indexOf("*/", i + 2);
                if (close < 0) {
                    break;
                }
                i = close + 2;
            } else {
                break;
            }
        }
        return i;
    }

    /** Returns the first character within quotes that does not simply stand for itself. Most strings end there. */
    int plainEnd(int from) {
        for (int i = from; i < chars.length; i++) {
            char c = chars[i];
            if (c == '"' || c == '\n' || c == '\\' || c == '$' || c == '%') {
                return i;
            }
        }
        return chars.length;
    }

    int lineEnd(int from) {
        int newline = text.indexOf('\n', from);
        return newline < 0 ? chars.length : newline;
    }

    private HclToken scan() {
        if (start >= chars.length) {
            return take(0, HclToken.END);
        }
        char next = at(start + 1);
        return switch (chars[start]) {
            case '"' -> take(1, HclToken.QUOTE);
            case '{' -> take(1, HclToken.OPEN_BRACE);
            case '}' -> take(1, HclToken.CLOSE_BRACE);
            case '[' -> take(1, HclToken.OPEN_BRACKET);
            case ']' -> take(1, HclToken.CLOSE_BRACKET);
            case '(' -> take(1, HclToken.OPEN_PAREN);
            case ')' -> take(1, HclToken.CLOSE_PAREN);
            case ',' -> take(1, HclToken.COMMA);
            case ':' -> take(1, HclToken.COLON);
            case '?' -> take(1, HclToken.QUESTION);
            case '+' -> take(1, HclToken.PLUS);
            case '-' -> take(1, HclToken.MINUS);
            case '*' -> take(1, HclToken.STAR);
            case '%' -> take(1, HclToken.PERCENT);
            case '/' -> next == '*' ? take(chars.length - start, HclToken.INVALID) : take(1, HclToken.SLASH);
            case '.' -> text.startsWith("...", start) ? take(3, HclToken.ELLIPSIS) : take(1, HclToken.DOT);
            case '~' -> next == '}' ? take(2, HclToken.STRIP_CLOSE_BRACE) : take(1, HclToken.INVALID);
            case '&' -> next == '&' ? take(2, HclToken.AND) : take(1, HclToken.INVALID);
            case '|' -> next == '|' ? take(2, HclToken.OR) : take(1, HclToken.INVALID);
            case '!' -> next == '=' ? take(2, HclToken.NOT_EQUAL) : take(1, HclToken.NOT);
            case '>' -> next == '=' ? take(2, HclToken.GREATER_OR_EQUAL) : take(1, HclToken.GREATER);
            case '<' ->
                next == '<' ? heredoc() : next == '=' ? take(2, HclToken.LESS_OR_EQUAL) : take(1, HclToken.LESS);
            case '=' ->
                next == '='
                        ? take(2, HclToken.EQUAL)
                        : next == '>' ? take(2, HclToken.ARROW) : take(1, HclToken.ASSIGN);
            default -> word();
        };
    }

    private HclToken take(int length, HclToken kind) {
        end = start + length;
        return kind;
    }

    private HclToken word() {
        int c = text.codePointAt(start);
        if (isDigit(c)) {
            end = numberEnd();
            return HclToken.NUMBER;
        }
        if ((c >= 'a' && c <= 'z') || c == '_' || Character.isUnicodeIdentifierStart(c)) {
            end = nameEnd(start + Character.charCount(c));
            return HclToken.NAME;
        }
        return take(Character.charCount(c), HclToken.INVALID);
    }

    private HclToken heredoc() {
        int marker = start + (at(start + 2) == '-' ? 3 : 2);
        end = nameEnd(marker);
        int after = end;
        while (at(after) == ' ' || at(after) == '\t' || at(after) == '\r') {
            after++;
        }
        return end > marker && at(after) == '\n' ? HclToken.HEREDOC : HclToken.INVALID;
    }

    int nameEnd(int from) {
        int i = from;
        while (i < chars.length) {
            int c = chars[i] < 128 ? chars[i] : text.codePointAt(i);
            boolean part = c < 128
                    ? (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '-'
                    : Character.isUnicodeIdentifierPart(c) && !Character.isIdentifierIgnorable(c);
            if (!part) {
                break;
            }
            i += Character.charCount(c);
        }
        return i;
    }

    private int numberEnd() {
        if (text.startsWith("0x", start) && HexFormat.isHexDigit(at(start + 2))) {
            int i = start + 2;
            while (HexFormat.isHexDigit(at(i))) {
                i++;
            }
            return i;
        }
        int i = digitsEnd(start);
        // In "rows.0.1" the digits are two indexes, not a fraction.
        if (start > 0 && at(start - 1) == '.') {
            return i;
        }
        if (at(i) == '.' && isDigit(at(i + 1))) {
            i = digitsEnd(i + 1);
        }
        int exponent = i + (at(i + 1) == '+' || at(i + 1) == '-' ? 2 : 1);
        return (at(i) == 'e' || at(i) == 'E') && isDigit(at(exponent)) ? digitsEnd(exponent) : i;
    }

    private int digitsEnd(int from) {
        int i = from;
        while (isDigit(at(i))) {
            i++;
        }
        return i;
    }

    static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
