package dev.caravan.api.plumbing.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.text.Texts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A body is a request's JSON object, read as Go reads it: names in any case, and null as unset. A mistake names its
 * field.
 */
public record Body(JsonNode json, String path) {
    public static final int MAX_NESTING = 64;

    private static final int LONGEST_PATH = 300;

    private static final ObjectMapper READER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_NESTING)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    /** No body at all reads as an empty object. */
    public static Body parse(byte @Nullable [] bytes) {
        try {
            JsonNode json = bytes == null || bytes.length == 0 ? READER.createObjectNode() : READER.readTree(bytes);
            if (!json.isObject()) {
                throw Refusal.invalid("the request body must be a JSON object");
            }
            String illFormed = illFormedIn(json);
            if (illFormed != null) {
                throw Refusal.invalid(Texts.wellFormed(Texts.shortened(illFormed.substring(1), LONGEST_PATH)) + ": "
                        + Texts.ILL_FORMED);
            }
            return new Body(json, "");
        } catch (StreamConstraintsException e) {
            throw Refusal.invalid(
                    e.getOriginalMessage().contains("nesting")
                            ? "the request body is nested more than " + MAX_NESTING + " levels deep"
                            : "the request body holds a name or number that is too long");
        } catch (JsonProcessingException e) {
            throw Refusal.invalid("the request body is not valid JSON" + place(e.getLocation()) + ": " + cause(e));
        } catch (IOException e) {
            throw Refusal.invalid("the request body is not valid JSON: " + e.getMessage());
        }
    }

    public boolean has(String name) {
        return !get(name).isMissingNode();
    }

    public Body object(String name) {
        JsonNode value = typed(name, JsonNode::isObject, "an object");
        return new Body(value.isMissingNode() ? READER.createObjectNode() : value, path + name + ".");
    }

    public String text(String name) {
        return typed(name, JsonNode::isTextual, "a string").asText();
    }

    /** A body may repeat what the URL names, but not contradict it. */
    public void requireAgrees(String name, String inUrl) {
        if (!text(name).isEmpty() && !text(name).equals(inUrl)) {
            throw Refusal.invalid(path + name + ": differs from the one in the URL");
        }
    }

    public boolean flag(String name) {
        return typed(name, JsonNode::isBoolean, "true or false").asBoolean();
    }

    public OptionalLong number(String name) {
        JsonNode value = typed(
                name,
                it -> it.isIntegralNumber() && it.canConvertToLong() && it.asLong() >= 0,
                "a whole number, 0 or more");
        return value.isMissingNode() ? OptionalLong.empty() : OptionalLong.of(value.asLong());
    }

    public List<String> texts(String name) {
        return typed(name, it -> it.isArray() && it.valueStream().allMatch(JsonNode::isTextual), "a list of strings")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    public boolean isText(String name) {
        return get(name).isTextual();
    }

    public List<Body> objects(String name) {
        return typed(name, it -> it.isArray() && it.valueStream().allMatch(JsonNode::isObject), "a list of objects")
                .valueStream()
                .map(it -> new Body(it, path + name + "."))
                .toList();
    }

    public Map<String, String> textMap(String name) {
        var map = new TreeMap<String, String>();
        typed(name, it -> it.isObject() && it.valueStream().allMatch(JsonNode::isTextual), "an object of strings")
                .forEachEntry((key, value) -> map.put(key, value.asText()));
        return map;
    }

    private JsonNode typed(String name, Predicate<JsonNode> fits, String expected) {
        JsonNode value = get(name);
        if (!value.isMissingNode() && !fits.test(value)) {
            throw Refusal.invalid(path + name + ": must be " + expected);
        }
        return value;
    }

    private JsonNode get(String name) {
        for (Map.Entry<String, JsonNode> member : json.properties()) {
            if (member.getKey().equalsIgnoreCase(name) && !member.getValue().isNull()) {
                return member.getValue();
            }
        }
        return MissingNode.getInstance();
    }

    /** The path of the first name or string that is not well-formed, or null. */
    private static @Nullable String illFormedIn(JsonNode json) {
        for (Map.Entry<String, JsonNode> member : json.properties()) {
            String below = Texts.isWellFormed(member.getKey()) ? illFormedIn(member.getValue()) : "";
            if (below != null) {
                return "." + member.getKey() + below;
            }
        }
        for (int i = 0; json.isArray() && i < json.size(); i++) {
            String below = illFormedIn(json.get(i));
            if (below != null) {
                return "[" + i + "]" + below;
            }
        }
        return json.isTextual() && !Texts.isWellFormed(json.textValue()) ? "" : null;
    }

    private static String place(@Nullable JsonLocation at) {
        return at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
    }

    /** Without Jackson's notes to programmers. */
    private static String cause(JsonProcessingException e) {
        return e.getOriginalMessage().replaceFirst("(?s) ?\\((start marker|for |bound as).*", "");
    }
}
