package dev.caravan.hcl.value;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** An HCL type is a constraint on a value. Null satisfies every type. */
public sealed interface HclType extends TypeConstants {

    enum Simple implements HclType {
        STRING,
        NUMBER,
        BOOL,
        ANY
    }

    record ListOf(HclType element) implements HclType {}

    record SetOf(HclType element) implements HclType {}

    record MapOf(HclType element) implements HclType {}

    record TupleOf(List<HclType> elements) implements HclType {}

    /** The attributes named in {@code defaults} are optional. */
    record ObjectOf(Map<String, HclType> attributes, Map<String, Value> defaults) implements HclType {}

    /** Converts a value to this type, or throws {@link ValueException}. */
    default Value convert(Value value) {
        return Conversion.convert(value, this);
    }

    /** Returns the type that all the values convert to, or throws {@link ValueException} if there is none. */
    static HclType common(Collection<Value> values) {
        return TypeUnification.common(values);
    }
}
