package dev.caravan.jobspec.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.syntax.Expr;
import dev.caravan.hcl.syntax.HclParser;
import dev.caravan.hcl.value.Value;
import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.JsonInput;
import dev.caravan.jobspec.draft.Origin;
import dev.caravan.jobspec.schema.Member;
import java.math.BigDecimal;
import java.util.IdentityHashMap;
import java.util.Optional;

/** An API JSON file holds a job in the API's JSON, inside <code>{"Job": ...}</code> or bare. */
public final class ApiJsonFile {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final Expr job;
    private final IdentityHashMap<JsonNode, Origin> origins = new IdentityHashMap<>();

    private ApiJsonFile(Expr job) {
        this.job = job;
    }

    /** Empty for HCL and for its JSON form, whose {@code job} holds nothing but a label and its body. */
    public static Optional<ApiJsonFile> recognise(SourceText source) {
        if (!HclParser.isJson(source)) {
            return Optional.empty();
        }
        Expr document = HclParser.json(source);
        Optional<Expr.Entry> wrapper = entry(document, "job");
        Expr job = wrapper.map(Expr.Entry::value).orElse(document);
        boolean api = entry(job, "ID")
                        .or(() -> entry(job, "Name"))
                        .filter(found -> found.value() instanceof Expr.Literal)
                        .isPresent()
                || entry(job, "TaskGroups").isPresent()
                || wrapper.filter(found -> name(found).equals("Job")).isPresent();
        return api ? Optional.of(new ApiJsonFile(job)) : Optional.empty();
    }

    public void read(BlockDraft into, JobFindings findings) {
        into.setOrigin(new Written(job));
        JsonInput.read(node(job), into, findings, origins::get);
    }

    private JsonNode node(Expr expr) {
        return switch (expr) {
            case Expr.Mapping mapping -> {
                ObjectNode object = NODES.objectNode();
                mapping.entries().forEach(entry -> object.set(name(entry), node(entry.value())));
                origins.put(object, new Written(mapping));
                yield object;
            }
            case Expr.Tuple tuple -> {
                ArrayNode array = NODES.arrayNode();
                tuple.items().forEach(item -> array.add(node(item)));
                yield array;
            }
            case Expr.Literal literal -> scalar(literal.value());
            default -> throw new IllegalArgumentException("JSON holds no expressions");
        };
    }

    private static JsonNode scalar(Value value) {
        return switch (value) {
            case Value.Str(String text) -> NODES.textNode(text);
            case Value.Num(BigDecimal number) -> NODES.numberNode(number);
            case Value.Bool(boolean truth) -> NODES.booleanNode(truth);
            default -> NODES.nullNode();
        };
    }

    private static Optional<Expr.Entry> entry(Expr object, String name) {
        return object instanceof Expr.Mapping mapping
                ? mapping.entries().stream()
                        .filter(entry -> name(entry).equalsIgnoreCase(name))
                        .findFirst()
                : Optional.empty();
    }

    private static String name(Expr.Entry entry) {
        return entry.key() instanceof Expr.Literal literal ? literal.value().asString() : "";
    }

    private record Written(Expr object) implements Origin {
        @Override
        public Span header() {
            return object.span();
        }

        @Override
        public Optional<Span> of(Member member, String key) {
            return entry(object, member.jsonName())
                    .map(found ->
                            key.isEmpty() ? found : entry(found.value(), key).orElse(found))
                    .map(found -> found.key().span().to(found.value().span()));
        }
    }
}
