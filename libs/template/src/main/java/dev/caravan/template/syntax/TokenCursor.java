package dev.caravan.template.syntax;

import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.syntax.TemplateToken.Kind;
import dev.caravan.template.value.ByteStrings;
import java.util.List;

/** A cursor is the parser's place in the tokens, and knows how deep that is nested. */
final class TokenCursor {
    private final String source;
    private final List<TemplateToken> tokens;
    private int next;
    private int depth;

    TokenCursor(String source, List<TemplateToken> tokens) {
        this.source = source;
        this.tokens = tokens;
    }

    TemplateToken peek() {
        return peek(0);
    }

    TemplateToken peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    TemplateToken take() {
        TemplateToken token = peek();
        next++;
        return token;
    }

    boolean skip(Kind kind) {
        boolean found = peek().kind() == kind;
        next += found ? 1 : 0;
        return found;
    }

    void close() {
        if (!skip(Kind.CLOSE)) {
            throw unexpected(peek());
        }
    }

    void enter(TemplateToken opener) {
        if (++depth > TemplateLimits.NESTING) {
            throw error(opener, "the template is nested more than " + TemplateLimits.NESTING + " levels deep");
        }
    }

    void leave() {
        depth--;
    }

    TemplateException unexpected(TemplateToken token) {
        String what = switch (token.kind()) {
            case CLOSE -> "end of the action";
            case STRING, RAW_STRING, CHARACTER -> "string";
            default -> ByteStrings.mention(token.text());
        };
        return error(token, "unexpected " + what);
    }

    TemplateException error(TemplateToken token, String problem) {
        return TemplateException.at(source, token.at(), problem);
    }
}
