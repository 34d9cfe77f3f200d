package dev.caravan.template.syntax;

/** A token is one word, literal or mark of a template, which starts at the byte offset {@code at}. */
record TemplateToken(Kind kind, String text, int at, boolean afterSpace) {
    enum Kind {
        TEXT,
        OPEN,
        CLOSE,
        WORD,
        FIELD,
        VARIABLE,
        DOT,
        STRING,
        RAW_STRING,
        CHARACTER,
        NUMBER,
        DECLARE,
        ASSIGN,
        PIPE,
        COMMA,
        LEFT,
        RIGHT,
        END
    }

    boolean is(String word) {
        return kind == Kind.WORD && text.equals(word);
    }
}
