package dev.caravan.template.function;

import dev.caravan.template.encoding.GoJsonReader;
import dev.caravan.template.encoding.GoJsonWriter;
import dev.caravan.template.encoding.GoTomlWriter;
import dev.caravan.template.encoding.GoYamlReader;
import dev.caravan.template.encoding.GoYamlWriter;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;
import java.util.Base64;

/** These functions encode and decode Base64, JSON, YAML and TOML. */
final class TemplateEncodingFunctions {
    private TemplateEncodingFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.string("base64Encode sprig_b64enc", 1, call -> encode(Base64.getEncoder(), call));
        table.string("base64URLEncode", 1, call -> encode(Base64.getUrlEncoder(), call));
        table.string("base64Decode sprig_b64dec", 1, call -> decode(Base64.getDecoder(), call));
        table.string("base64URLDecode", 1, call -> decode(Base64.getUrlDecoder(), call));

        json(table, "toJSON sprig_toJson sprig_mustToJson", new GoJsonWriter(false, true));
        json(table, "toJSONPretty sprig_toPrettyJson sprig_mustToPrettyJson", new GoJsonWriter(true, true));
        json(table, "toUnescapedJSON sprig_toRawJson sprig_mustToRawJson", new GoJsonWriter(false, false));
        json(table, "toUnescapedJSONPretty", new GoJsonWriter(true, false));
        table.string("toYAML", 1, call -> trimmed(GoYamlWriter.write(call.get(0), call.out())));
        table.string("toTOML", 1, call -> trimmed(GoTomlWriter.write(call.map(0), call.out())));

        table.add("parseJSON", 1, call -> call.string(0).isEmpty() ? new GoMap() : readJson(call));
        table.add("sprig_mustFromJson", 1, TemplateEncodingFunctions::readJson);
        table.add("sprig_fromJson", 1, TemplateEncodingFunctions::readJsonOrNil);
        table.add(
                "parseYAML",
                1,
                call -> call.string(0).isEmpty() ? new GoMap() : GoYamlReader.read(call.string(0), call.budget()));
    }

    private static void json(TemplateFunctionTable table, String names, GoJsonWriter writer) {
        table.add(names, 1, call -> writer.write(call.get(0), call.out()).value());
    }

    private static String encode(Base64.Encoder encoder, FunctionCall call) {
        return encoder.encodeToString(ByteStrings.array(call.string(0)));
    }

    private static String decode(Base64.Decoder decoder, FunctionCall call) {
        try {
            return ByteStrings.of(
                    decoder.decode(call.string(0).replace("\n", "").replace("\r", "")));
        } catch (IllegalArgumentException _) {
            throw new GoValueException("this is not base64");
        }
    }

    private static String trimmed(TextBuilder text) {
        return text.toString().stripTrailing();
    }

    private static GoValue readJson(FunctionCall call) {
        return GoJsonReader.read(call.string(0), GoJsonReader.Numbers.FLOATS, call.budget());
    }

    private static GoValue readJsonOrNil(FunctionCall call) {
        String text = call.string(0);
        try {
            return GoJsonReader.read(text, GoJsonReader.Numbers.FLOATS, call.budget());
        } catch (GoValueException _) {
            // If it was the budget that ran out, the next step says so.
            return GoValue.Nothing.NIL;
        }
    }
}
