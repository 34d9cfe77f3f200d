package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.NearNames;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.syntax.BodyItem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A schema reader sorts the statements of one body into the attributes and blocks of a schema. */
final class SchemaReader {
    private static final String DYNAMIC = "dynamic";
    private static final List<String> DYNAMIC_LABELS = List.of("type");

    private final HclBody body;
    private final BodySchema schema;
    private final Function<String, @Nullable String> hints;
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();
    private final List<Block> blocks = new ArrayList<>();

    SchemaReader(HclBody body, BodySchema schema, Function<String, @Nullable String> hints) {
        this.body = body;
        this.schema = schema;
        this.hints = hints;
    }

    BodyContent read() {
        for (BodyItem item : body.items) {
            String name = item.name();
            if (item instanceof BodyItem.Assignment assignment
                    && schema.attributes().contains(name)) {
                body.put(assignment, attributes);
                continue;
            }
            List<String> labels = schema.blocks().get(name);
            if (labels != null) {
                blocks.addAll(blocks(item, labels));
            } else if (schema.attributes().contains(name)) {
                body.context.error(
                        item.nameSpan(),
                        Diagnostic.quote(name) + " is an attribute, not a block",
                        "write " + name + " = ...");
            } else if (name.equals(DYNAMIC)) {
                blocks(item, DYNAMIC_LABELS).forEach(this::expand);
            } else if (!body.isComment(item)) {
                unknown(
                        name,
                        item.nameSpan(),
                        item instanceof BodyItem.Nested ? "block" : body.json ? "key" : "attribute");
            }
        }
        return new BodyContent(attributes, blocks);
    }

    private List<Block> blocks(BodyItem item, List<String> labels) {
        return switch (item) {
            case BodyItem.Assignment assignment -> AssignedBlocks.read(assignment, required(labels), body);
            case BodyItem.Nested nested -> {
                if (!labelsFit(nested.name(), labels, nested.labels().size(), nested.header(), body.context)) {
                    yield List.of();
                }
                HclBody inner = body.nested(nested.items(), nested.header());
                yield List.of(new Block(nested.name(), nested.labels(), nested.header(), inner));
            }
        };
    }

    private void expand(Block dynamic) {
        String type = dynamic.labels().getFirst();
        List<String> labels = schema.blocks().get(type);
        if (labels == null) {
            unknown(type, dynamic.span(), "block");
        } else {
            blocks.addAll(DynamicBlocks.expand(dynamic, labels));
        }
    }

    private void unknown(String name, Span span, String noun) {
        String hint = hints.apply(name);
        if (hint == null) {
            var known = new ArrayList<>(schema.attributes());
            known.addAll(schema.blocks().keySet());
            hint = NearNames.hint(name, known);
        }
        body.context.error(span, "unknown " + noun + " " + Diagnostic.quote(name), hint);
    }

    static boolean labelsFit(String type, List<String> labels, int given, Span span, ReadContext context) {
        if (given >= required(labels) && given <= labels.size()) {
            return true;
        }
        String form = labels.stream()
                .map(label -> " \"" + label.replace("?", "") + "\"")
                .collect(Collectors.joining());
        String cause = given < labels.size() ? " needs a label: its " + labels.get(given) : " has too many labels";
        context.error(span, "the block " + Diagnostic.quote(type) + cause, "write " + type + form + " { ... }");
        return false;
    }

    private static int required(List<String> labels) {
        int count = labels.size();
        while (count > 0 && labels.get(count - 1).endsWith("?")) {
            count--;
        }
        return count;
    }
}
