package dev.caravan.hcl.syntax;

/** This enum lists the kinds of token. Operators carry their precedence; a higher one binds tighter. */
public enum HclToken {
    NAME,
    NUMBER,
    QUOTE,
    HEREDOC,
    OPEN_BRACE,
    CLOSE_BRACE,
    STRIP_CLOSE_BRACE,
    OPEN_BRACKET,
    CLOSE_BRACKET,
    OPEN_PAREN,
    CLOSE_PAREN,
    COMMA,
    DOT,
    ELLIPSIS,
    COLON,
    QUESTION,
    ASSIGN,
    ARROW,
    NOT,
    OR(1),
    AND(2),
    EQUAL(3),
    NOT_EQUAL(3),
    LESS(4),
    LESS_OR_EQUAL(4),
    GREATER(4),
    GREATER_OR_EQUAL(4),
    PLUS(5),
    MINUS(5),
    STAR(6),
    SLASH(6),
    PERCENT(6),
    INVALID,
    END;

    final int precedence;

    HclToken() {
        this(0);
    }

    HclToken(int precedence) {
        this.precedence = precedence;
    }
}
