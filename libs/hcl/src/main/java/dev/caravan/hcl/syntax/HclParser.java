package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.HclException;
import dev.caravan.hcl.diagnostic.SourceText;
import java.util.List;
import java.util.function.Function;

/**
 * The HCL parser turns text into statements or an expression. Each method throws {@code HclException} with all the
 * syntax errors that it found.
 */
public final class HclParser {
    private HclParser() {}

    public record File(List<BodyItem> items, boolean json) {}

    /** Tells the two syntaxes apart by content: no native file starts with a brace or a bracket. */
    public static boolean isJson(SourceText source) {
        String text = source.text();
        for (int i = 0; i < text.length(); i++) {
            if (!Character.isWhitespace(text.charAt(i))) {
                return text.charAt(i) == '{' || text.charAt(i) == '[';
            }
        }
        return false;
    }

    public static File file(SourceText source, Diagnostics problems) {
        return file(source, true, problems);
    }

    /** Parses a file of values. In its JSON form, strings are plain text and not templates. */
    public static File values(SourceText source, Diagnostics problems) {
        return file(source, false, problems);
    }

    private static File file(SourceText source, boolean templates, Diagnostics problems) {
        var state = new ParseState(source, problems);
        boolean json = isJson(source);
        List<BodyItem> items = List.of();
        try {
            items = json
                    ? new HclJsonParser(source, state, templates).file()
                    : new BodyParser(new HclLexer(source, state)).file();
        } catch (DiagnosticException mistake) {
            mistake.reportTo(problems);
        }
        state.finish(items);
        return new File(items, json);
    }

    public static Expr expression(SourceText source) {
        return strictly(source, state -> {
            var lexer = new HclLexer(source, state);
            lexer.advance();
            Expr expr = new ExpressionParser(lexer).enclosed();
            lexer.expect(HclToken.END, "the end of the expression");
            return expr;
        });
    }

    /** Parses any JSON value, its strings taken as plain text. */
    public static Expr json(SourceText source) {
        return strictly(source, state -> new HclJsonParser(source, state, false).document());
    }

    private static Expr strictly(SourceText source, Function<ParseState, Expr> parser) {
        var state = new ParseState(source, new Diagnostics());
        try {
            Expr expr = parser.apply(state);
            state.finishStrictly();
            return expr;
        } catch (DiagnosticException mistake) {
            throw new HclException(mistake.diagnostics());
        }
    }
}
