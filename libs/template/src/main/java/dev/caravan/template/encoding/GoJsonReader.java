package dev.caravan.template.encoding;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.RenderBudget;
import java.io.IOException;
import java.util.ArrayList;

/** This reader turns JSON into a template's values. */
public final class GoJsonReader {
    /** Go reads every number of an untyped document as a float. The answers of APIs have types. */
    public enum Numbers {
        FLOATS,
        EXACT
    }

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final JsonParser parser;
    private final Numbers numbers;
    private final RenderBudget budget;

    private GoJsonReader(JsonParser parser, Numbers numbers, RenderBudget budget) {
        this.parser = parser;
        this.numbers = numbers;
        this.budget = budget;
    }

    public static GoValue read(String bytes, Numbers numbers, RenderBudget budget) {
        budget.bytes(500L + bytes.length());
        String text = ByteStrings.decode(bytes);
        try (JsonParser parser = JSON.createParser(text.startsWith("\uFEFF") ? text.substring(1) : text)) {
            if (parser.nextToken() == null) {
                throw new GoValueException("this is not JSON: it is empty");
            }
            GoValue value = new GoJsonReader(parser, numbers, budget).value(0);
            if (parser.nextToken() != null) {
                throw new GoValueException("this is not JSON: more follows the value");
            }
            return value;
        } catch (IOException e) {
            // The parser's own message quotes the text.
            JsonLocation place = e instanceof JsonProcessingException known ? known.getLocation() : null;
            throw new GoValueException("this is not JSON" + (place == null ? "" : " at its line " + place.getLineNr()));
        }
    }

    private GoValue value(int depth) throws IOException {
        budget.visit(depth);
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                var map = new GoMap();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String key = ByteStrings.encode(parser.currentName());
                    budget.elements(1);
                    parser.nextToken();
                    map.put(key, value(depth + 1));
                }
                yield map;
            }
            case START_ARRAY -> {
                var items = new ArrayList<GoValue>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(value(depth + 1));
                }
                yield GoValue.list(items);
            }
            case VALUE_STRING -> GoValue.of(ByteStrings.encode(parser.getText()));
            case VALUE_TRUE, VALUE_FALSE -> GoValue.of(parser.getBooleanValue());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number();
            default -> GoValue.Nothing.NIL;
        };
    }

    private GoValue number() throws IOException {
        boolean whole = parser.currentToken() == JsonToken.VALUE_NUMBER_INT;
        if (numbers == Numbers.FLOATS || !whole) {
            return new GoValue.Real(parser.getDoubleValue());
        }
        return parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                ? GoValue.of(parser.getText())
                : GoValue.ofInt(parser.getLongValue());
    }
}
