package dev.caravan.api.plumbing.filter;

import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.json.Json;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This class holds the tokens of a filter expression, and a position in them. */
final class FilterTokens {
    /** @param quoted it was a string, so it is never a keyword */
    record Token(String text, boolean quoted, int column) {
        boolean is(String word) {
            return !quoted && text.equals(word);
        }
    }

    private static final Pattern TOKEN =
            Pattern.compile("\\s*+(\"(?:[^\"\\\\]|\\\\.)*+\"|`[^`]*+`|==|!=|[()\\[\\]{},]|[\\w./-]++)");

    private final List<Token> tokens = new ArrayList<>();
    private final Token end;
    private int next;

    FilterTokens(String text) {
        end = new Token("the end", false, text.length() + 1);
        Matcher matcher = TOKEN.matcher(text);
        int at = 0;
        for (; matcher.region(at, text.length()).lookingAt(); at = matcher.end()) {
            tokens.add(token(matcher.group(1), matcher.start(1) + 1));
        }
        if (!text.substring(at).isBlank()) {
            throw Refusal.invalid("filter: cannot read what follows column " + at + ": "
                    + text.substring(at).strip());
        }
    }

    private static Token token(String text, int column) {
        try {
            return switch (text.charAt(0)) {
                case '"' -> new Token(Json.read(text, String.class), true, column);
                case '`' -> new Token(text.substring(1, text.length() - 1), true, column);
                default -> new Token(text, false, column);
            };
        } catch (UncheckedIOException e) {
            throw Refusal.invalid("filter: the string at column " + column + " has an unknown escape");
        }
    }

    Token peek(int ahead) {
        return next + ahead < tokens.size() ? tokens.get(next + ahead) : end;
    }

    boolean isAtEnd() {
        return next == tokens.size();
    }

    boolean take(String word) {
        boolean there = !isAtEnd() && peek(0).is(word);
        next += there ? 1 : 0;
        return there;
    }

    void expect(String word) {
        if (!take(word)) {
            throw unexpected(word);
        }
    }

    /** A string, a number or a name. */
    Token value(String what) {
        Token token = peek(0);
        if (isAtEnd() || (!token.quoted() && !token.text().matches("[\\w./-]+"))) {
            throw unexpected(what);
        }
        next++;
        return token;
    }

    Refusal unexpected(String expected) {
        return Refusal.invalid(
                "filter: expected %s at column %d, found %s".formatted(expected, peek(0).column(), peek(0).text()));
    }
}
