package dev.caravan.hcl.function;

import dev.caravan.hcl.go.AbstractYamlReader;
import dev.caravan.hcl.go.MalformedTextException;
import dev.caravan.hcl.value.HclNumbers;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.hcl.value.ValueWeights;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This reader turns YAML into HCL values, for {@code yamldecode}. */
final class HclYamlReader extends AbstractYamlReader<Value> {
    private final Arguments args;

    private HclYamlReader(Arguments args) {
        super(args.string(0));
        this.args = args;
    }

    static Value read(Arguments args) {
        args.steps(500 + 4L * args.string(0).length());
        try {
            var reader = new HclYamlReader(args);
            Value value = reader.nextDocument().orElse(Value.NULL);
            if (reader.nextDocument().isPresent()) {
                throw new ValueException("only one YAML document is allowed");
            }
            return value;
        } catch (MalformedTextException e) {
            throw args.invalid(0, e.reason());
        }
    }

    @Override
    protected void enter(int depth) {
        ValueWeights.check(0, depth);
        args.steps(10);
    }

    @Override
    protected void reuse(Value value) {
        args.budget().spend(value.weight());
    }

    @Override
    protected Value scalar(String text, boolean plain) {
        if (!plain) {
            return Value.of(text);
        }
        if (isNull(text)) {
            return Value.NULL;
        }
        if (text.matches("0x\\p{XDigit}{1,16}|0o?[0-7]{1,22}")) {
            String digits = text.substring(Character.isLetter(text.charAt(1)) ? 2 : 1);
            return Value.of(new BigDecimal(new BigInteger(digits, text.charAt(1) == 'x' ? 16 : 8)));
        }
        return truth(text)
                .map(Value::of)
                .or(() -> HclNumbers.parse(text).map(Value::of))
                .orElseGet(() -> Value.of(text));
    }

    @Override
    protected Value list(List<Value> items) {
        return ListValue.tuple(items);
    }

    @Override
    protected Value map(Map<String, Value> entries) {
        return MapValue.object(entries);
    }

    @Override
    protected String key(Value key, @Nullable String written) {
        return key.asString();
    }

    @Override
    protected void merge(Value from, Map<String, Value> into) {
        for (Value merged : from instanceof ListValue ? from.asList() : List.of(from)) {
            merged.asMap().forEach(into::putIfAbsent);
        }
    }
}
