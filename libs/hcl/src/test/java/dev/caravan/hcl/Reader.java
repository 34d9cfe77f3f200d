package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.HclException;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.value.HclType;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A small caller of the library, for tests: it reads files by one schema and flattens what it finds. */
final class Reader {
    static final HclInputs KEEPING = HclInputs.NONE.withKeptRoots(_ -> true);
    private static final BodySchema SCHEMA = BodySchema.builder()
            .attribute("name", "count", "value")
            .block("server", "name")
            .block("limits")
            .block("env")
            .block("config")
            .build();

    private Reader() {}

    static List<String> read(String text) {
        return read(text, KEEPING);
    }

    /** Lines such as {@code server.web.count=2}. */
    static List<String> read(String text, HclInputs inputs) {
        var problems = new Diagnostics();
        var lines = new ArrayList<String>();
        flatten(HclReader.read(SourceText.of("test.hcl", text), inputs, problems), "", lines);
        problems.throwIfErrors();
        return lines;
    }

    /** Lines such as {@code 3:7 unknown block "x"}. Empty if the text is accepted. */
    static List<String> errors(String text, HclInputs inputs) {
        try {
            read(text, inputs);
            return List.of();
        } catch (HclException e) {
            return e.diagnostics().stream()
                    .map(d -> (d.span() == null
                                    ? ""
                                    : d.span().line() + ":" + d.span().column() + " ")
                            + d.message()
                            + (d.hint() == null ? "" : " (" + d.hint() + ")"))
                    .toList();
        }
    }

    static List<String> errors(String text) {
        return errors(text, KEEPING);
    }

    static Value value(String expression) {
        return HclReader.evaluate(SourceText.of("test", expression), KEEPING);
    }

    static String show(Value value) {
        return switch (value) {
            case Value.Null _ -> "null";
            case Value.Str(String text) -> "'" + text + "'";
            case ListValue seq -> seq.asList().stream().map(Reader::show).collect(Collectors.joining(", ", "[", "]"));
            case MapValue obj ->
                obj.asMap().entrySet().stream()
                        .map(entry -> entry.getKey() + ": " + show(entry.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"));
            default -> value.asString();
        };
    }

    private static void flatten(HclBody body, String path, List<String> lines) {
        BodyContent content = body.content(SCHEMA);
        add(content.attributes(), path, lines);
        for (Block block : content.blocks()) {
            switch (block.type()) {
                case "env" -> add(block.body().attributes(), path + "env.", lines);
                case "config" -> lines.add(path + "config=" + show(block.body().freeForm()));
                case "server" ->
                    flatten(block.body(), path + "server." + block.labels().getFirst() + ".", lines);
                default -> flatten(block.body(), path + "limits.", lines);
            }
        }
    }

    private static void add(Map<String, Attribute> attributes, String path, List<String> lines) {
        attributes.forEach((name, attribute) -> attribute
                .as((name.equals("count") ? HclType.NUMBER : HclType.ANY)::convert)
                .ifPresent(value -> lines.add(path + name + "=" + show(value))));
    }
}
