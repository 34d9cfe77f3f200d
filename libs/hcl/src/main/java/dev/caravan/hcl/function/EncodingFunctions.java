package dev.caravan.hcl.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.HclException;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.eval.LoopScope;
import dev.caravan.hcl.syntax.HclParser;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;

/** These functions encode and decode Base64, URLs, JSON, YAML and CSV. */
final class EncodingFunctions {
    private EncodingFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.addText("base64encode", text -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
        table.addText("base64decode", text -> utf8(base64(text)));
        table.add("urlencode", 1, EncodingFunctions::urlEncode);
        table.add("jsonencode", 1, args -> Value.of(HclJsonWriter.of(args.get(0))));
        table.add("jsondecode", 1, EncodingFunctions::jsonDecode);
        table.add("yamlencode", 1, args -> Value.of(HclYamlWriter.of(args.get(0))));
        table.add("yamldecode", 1, args -> HclYamlReader.read(args));
        table.add("csvdecode", 1, CsvReader::decode);
    }

    static byte[] base64(String text) {
        try {
            return Base64.getDecoder().decode(text.replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException _) {
            throw new ValueException("this is not Base64");
        }
    }

    static String utf8(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException _) {
            throw new ValueException("the content is not UTF-8 text");
        }
    }

    private static Value urlEncode(Arguments args) {
        args.budget().spendOnText(3L * args.string(0).getBytes(UTF_8).length);
        return Value.of(
                URLEncoder.encode(args.string(0), UTF_8).replace("*", "%2A").replace("%7E", "~"));
    }

    private static Value jsonDecode(Arguments args) {
        args.steps(args.string(0).length());
        try {
            return args.evaluator().evaluate(HclParser.json(SourceText.of("JSON", args.string(0))), LoopScope.EMPTY);
        } catch (HclException e) {
            Diagnostic first = e.diagnostics().getFirst();
            args.steps(50L * e.diagnostics().size());
            throw args.invalid(0, (first.span() == null ? "" : first.span() + ": ") + first.message());
        }
    }
}
