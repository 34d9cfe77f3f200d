package dev.caravan.template.syntax;

import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.syntax.Operand.Pipeline;
import dev.caravan.template.syntax.SyntaxTree.Definition;
import dev.caravan.template.syntax.TemplateToken.Kind;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The template parser reads a template's blocks and definitions. */
public final class TemplateParser {
    private static final int LONGEST_DELIMITER = 32;

    private final Map<String, Definition> named = new HashMap<>();
    private final TokenCursor cursor;
    private final PipelineParser pipelines;
    private VariableSlots variables = new VariableSlots();
    private boolean inRange;
    private boolean jumps;

    private TemplateParser(TokenCursor cursor, Set<String> functions) {
        this.cursor = cursor;
        this.pipelines = new PipelineParser(cursor, functions);
    }

    /** All three strings are {@link ByteStrings}, and neither delimiter is empty. */
    public static SyntaxTree parse(String source, String left, String right, Set<String> functions) {
        if (source.length() > TemplateLimits.BYTES) {
            throw TemplateException.at(
                    source, 0, "the template is larger than " + (TemplateLimits.BYTES >> 20) + " MiB");
        } else if (Math.max(left.length(), right.length()) > LONGEST_DELIMITER) {
            throw TemplateException.at(source, 0, "a delimiter is longer than " + LONGEST_DELIMITER + " bytes");
        }
        List<TemplateToken> tokens = TemplateLexer.tokens(source, left, right);
        var parser = new TemplateParser(new TokenCursor(source, tokens), functions);
        List<TemplateNode> body = parser.nodes(true);
        if (parser.cursor.peek().kind() != Kind.END) {
            TemplateToken stray = parser.cursor.peek(1);
            throw parser.cursor.error(stray, "this \"" + stray.text() + "\" belongs to no block");
        }
        return new SyntaxTree(
                source,
                tokens.size(),
                new Definition(body, parser.variables.slots()),
                parser.named,
                parser.pipelines.mentioned(),
                parser.jumps || parser.pipelines.assigns());
    }

    /** Parses up to an {@code else}, an {@code end} or the end of the text. */
    private List<TemplateNode> nodes(boolean top) {
        var nodes = new ArrayList<TemplateNode>();
        while (cursor.peek().kind() != Kind.END && !comes("end") && !comes("else")) {
            TemplateToken token = cursor.take();
            if (token.kind() == Kind.TEXT) {
                nodes.add(new TemplateNode.Verbatim(token.at(), token.text()));
            } else if (top && cursor.peek().is("define")) {
                TemplateToken keyword = cursor.take();
                String name = name();
                cursor.close();
                define(keyword, name);
            } else {
                nodes.add(action());
            }
        }
        return nodes;
    }

    private TemplateNode action() {
        TemplateToken first = cursor.peek();
        return switch (first.kind() == Kind.WORD ? first.text() : "") {
            case "if", "with" -> choice(cursor.take());
            case "range" -> range(cursor.take());
            case "template", "block" -> include(cursor.take());
            case "break", "continue" -> jump(cursor.take());
            case "define" -> throw cursor.error(first, "\"define\" cannot be within another block");
            default -> new TemplateNode.Action(first.at(), pipeline(1));
        };
    }

    private TemplateNode choice(TemplateToken keyword) {
        int mark = variables.mark();
        var arms = new ArrayList<TemplateNode.Arm>();
        arms.add(new TemplateNode.Arm(pipeline(1), body(keyword)));
        while (comes("else") && cursor.peek(2).is(keyword.text())) {
            skip(3);
            arms.add(new TemplateNode.Arm(pipeline(1), body(keyword)));
        }
        var choice = new TemplateNode.Choice(keyword.at(), keyword.is("with"), arms, otherwise(keyword));
        variables.dropTo(mark);
        return choice;
    }

    private TemplateNode range(TemplateToken keyword) {
        int mark = variables.mark();
        boolean outer = inRange;
        Pipeline over = pipeline(2);
        inRange = true;
        List<TemplateNode> body = body(keyword);
        inRange = outer;
        var range = new TemplateNode.Range(keyword.at(), over, body, otherwise(keyword));
        variables.dropTo(mark);
        return range;
    }

    private List<TemplateNode> otherwise(TemplateToken keyword) {
        List<TemplateNode> nodes = List.of();
        if (comes("else")) {
            skip(2);
            cursor.close();
            nodes = body(keyword);
        }
        end(keyword);
        return nodes;
    }

    private TemplateNode include(TemplateToken keyword) {
        String name = name();
        boolean bare = keyword.is("template") && cursor.skip(Kind.CLOSE);
        var include = new TemplateNode.Include(keyword.at(), name, bare ? null : pipeline(1));
        if (keyword.is("block")) {
            define(keyword, name);
        }
        return include;
    }

    private TemplateNode jump(TemplateToken keyword) {
        if (!inRange) {
            throw cursor.error(keyword, "\"" + keyword.text() + "\" is outside any range");
        }
        cursor.close();
        jumps = true;
        return keyword.is("break") ? new TemplateNode.Break(keyword.at()) : new TemplateNode.Continue(keyword.at());
    }

    private void define(TemplateToken keyword, String name) {
        VariableSlots outerVariables = variables;
        boolean outerRange = inRange;
        variables = new VariableSlots();
        inRange = false;
        var definition = new Definition(body(keyword), variables.slots());
        end(keyword);
        variables = outerVariables;
        inRange = outerRange;

        Definition earlier = named.get(name);
        if (earlier == null || isBlank(earlier)) {
            named.put(name, definition);
        } else if (!isBlank(definition)) {
            throw cursor.error(keyword, "template " + ByteStrings.mention(name) + " is defined twice");
        }
    }

    private static boolean isBlank(Definition definition) {
        for (TemplateNode node : definition.body()) {
            if (!(node instanceof TemplateNode.Verbatim text && text.bytes().isBlank())) {
                return false;
            }
        }
        return true;
    }

    private List<TemplateNode> body(TemplateToken keyword) {
        int mark = variables.mark();
        cursor.enter(keyword);
        List<TemplateNode> nodes = nodes(false);
        cursor.leave();
        variables.dropTo(mark);
        return nodes;
    }

    private void end(TemplateToken keyword) {
        if (comes("else")) {
            throw cursor.unexpected(cursor.peek(1));
        } else if (!comes("end")) {
            throw cursor.error(keyword, "this \"" + keyword.text() + "\" has no \"end\"");
        }
        skip(2);
        cursor.close();
    }

    private String name() {
        TemplateToken token = cursor.take();
        if (token.kind() != Kind.STRING && token.kind() != Kind.RAW_STRING) {
            throw cursor.error(token, "a template's name must be in quotes");
        }
        try {
            return GoLiterals.string(token.text());
        } catch (GoValueException e) {
            throw cursor.error(token, e.problem());
        }
    }

    private Pipeline pipeline(int mostVariables) {
        Pipeline pipeline = pipelines.pipeline(variables, mostVariables);
        cursor.close();
        return pipeline;
    }

    private boolean comes(String keyword) {
        return cursor.peek().kind() == Kind.OPEN && cursor.peek(1).is(keyword);
    }

    private void skip(int tokens) {
        for (int i = 0; i < tokens; i++) {
            cursor.take();
        }
    }
}
