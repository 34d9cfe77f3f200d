package dev.caravan.hcl.syntax;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body parser reads the statements of the native syntax. It also takes HCL1's layouts, each of which is an error in
 * HCL2 and so changes the meaning of no valid file: commas or mere spaces between statements, a brace on the next line,
 * and names with quotes or dots.
 */
final class BodyParser {
    private final HclLexer lexer;
    private final ExpressionParser expressions;
    private final Diagnostics problems;
    private @Nullable Span firstMisaligned;
    private boolean recovered;

    BodyParser(HclLexer lexer) {
        this.lexer = lexer;
        this.expressions = new ExpressionParser(lexer);
        this.problems = lexer.state.problems;
    }

    List<BodyItem> file() {
        lexer.advance();
        if (lexer.token == HclToken.OPEN_BRACE) {
            throw new DiagnosticException(lexer.span(), "this looks like JSON, which allows no comment before it");
        }
        List<BodyItem> items = items();
        while (lexer.token != HclToken.END) {
            if (!recovered) {
                problems.error(lexer.span(), "this closing brace has no block to close");
                recovered = true;
            }
            lexer.advance();
            items.addAll(items());
        }
        return items;
    }

    private List<BodyItem> items() {
        var items = new ArrayList<BodyItem>();
        int depth = lexer.state.depth;
        while (lexer.token != HclToken.END && lexer.token != HclToken.CLOSE_BRACE) {
            int start = lexer.start;
            try {
                items.add(item());
                lexer.accept(HclToken.COMMA);
            } catch (DiagnosticException mistake) {
                mistake.reportTo(problems);
                recovered = true;
                lexer.state.depth = depth;
                lexer.resumeAt(ErrorRecovery.nextStatement(lexer, start));
            }
        }
        return items;
    }

    private BodyItem item() {
        int start = lexer.start;
        String name = expressions.word("the name of an attribute or block");
        Span nameSpan = lexer.spanFrom(start);
        if (lexer.accept(HclToken.ASSIGN)) {
            if (lexer.startsLine && (lexer.token == HclToken.NAME || lexer.token == HclToken.CLOSE_BRACE)) {
                throw new DiagnosticException(
                        lexer.spanFrom(start), Diagnostic.quote(name) + " has no value after \"=\"");
            }
            return new BodyItem.Assignment(name, nameSpan, expressions.toEndOfLine());
        }
        var labels = new ArrayList<String>();
        while (lexer.token == HclToken.QUOTE || (lexer.token == HclToken.NAME && !lexer.startsLine)) {
            labels.add(expressions.word("a label"));
        }
        Span header = lexer.spanFrom(start);
        if (lexer.token != HclToken.OPEN_BRACE) {
            String wanted =
                    labels.isEmpty() ? "\"=\" or \"{\" after " + Diagnostic.quote(name) : "\"{\" to open the block";
            throw lexer.startsLine || lexer.token == HclToken.END
                    ? new DiagnosticException(header, "expected " + wanted, "write name = value, or name { ... }")
                    : lexer.unexpected(wanted);
        }
        return new BodyItem.Nested(name, nameSpan, labels, header, block(header));
    }

    private List<BodyItem> block(Span header) {
        lexer.state.enter(lexer.source, lexer.start);
        lexer.advance();
        List<BodyItem> items = items();
        lexer.state.leave();
        if (lexer.token == HclToken.END) {
            unclosed(header);
            return items;
        }
        if (firstMisaligned == null
                && lexer.startsLine
                && ErrorRecovery.indent(lexer.text, lexer.start) < ErrorRecovery.indent(lexer.text, header.start())) {
            firstMisaligned = header;
        }
        lexer.advance();
        return items;
    }

    /** After another error, the braces may be unbalanced only because of what was skipped. */
    private void unclosed(Span header) {
        if (!recovered) {
            String hint = firstMisaligned == null
                    ? null
                    : "going by the indentation, the brace is missing from the block at line " + firstMisaligned.line();
            problems.error(header, "this block has no closing brace", hint);
            recovered = true;
        }
    }
}
