package dev.caravan.jobspec.schema;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.format.Declarations;
import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Label;
import dev.caravan.model.job.declare.NotInHcl;
import dev.caravan.model.job.declare.OneOf;
import dev.caravan.model.job.declare.Range;
import dev.caravan.model.job.declare.Replaces;
import dev.caravan.model.job.declare.Required;
import dev.caravan.model.job.declare.Spelled;
import dev.caravan.model.job.declare.Tristate;
import dev.caravan.model.json.NomadNames;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A member is one setting or inner block of a block, as its record component declares it. */
public final class Member {
    private final int index;
    private final RecordComponent component;
    private final Method accessor;
    private final MemberKind kind;
    private final Class<?> element;
    private final String jsonName;
    private final String hclName;
    private final boolean inJson;
    private final boolean inHcl;
    private final boolean label;
    private final boolean optional;
    private final boolean tristate;
    private final boolean required;
    private final boolean replaces;
    private final long min;
    private final long max;
    private final List<String> choices;
    private final List<Object> constants;
    private final @Nullable Object declaredDefault;
    private final boolean anyText;
    private @Nullable Shape shape;

    Member(int index, RecordComponent component) {
        this.index = index;
        this.component = component;
        accessor = component.getAccessor();
        element = elementOf(component.getGenericType());
        kind = kindOf(component.getGenericType(), element);
        JsonProperty json = accessor.getAnnotation(JsonProperty.class);
        // Interned, so that a look-up by a literal or by a name from Jackson compares no characters.
        jsonName = (json == null ? NomadNames.of(component.getName()) : json.value()).intern();
        Hcl hcl = component.getAnnotation(Hcl.class);
        hclName = hcl == null ? snakeCase(component.getName()) : hcl.value();
        label = component.isAnnotationPresent(Label.class);
        inJson = !component.isAnnotationPresent(HclOnly.class);
        inHcl = !label && !component.isAnnotationPresent(NotInHcl.class);
        optional = Declarations.isNullable(component);
        required = component.isAnnotationPresent(Required.class);
        replaces = component.isAnnotationPresent(Replaces.class);
        Default fallback = component.getAnnotation(Default.class);
        declaredDefault = fallback == null ? null : scalar(Declarations.defaultOf(component));
        tristate = optional || fallback != null || component.isAnnotationPresent(Tristate.class);
        Range range = component.getAnnotation(Range.class);
        min = range == null ? Integer.MIN_VALUE : range.min();
        max = range == null ? Integer.MAX_VALUE : range.max();
        constants = element.isEnum() ? List.of((Object[]) element.getEnumConstants()) : List.of();
        OneOf oneOf = component.getAnnotation(OneOf.class);
        choices = oneOf == null ? spellings(constants) : List.of(oneOf.value());
        anyText = choices.isEmpty();
    }

    public int index() {
        return index;
    }

    public MemberKind kind() {
        return kind;
    }

    public String jsonName() {
        return jsonName;
    }

    public String hclName() {
        return hclName;
    }

    public boolean inJson() {
        return inJson;
    }

    public boolean inHcl() {
        return inHcl;
    }

    public boolean isLabel() {
        return label;
    }

    /** Whether the model may hold null here. */
    public boolean isOptional() {
        return optional;
    }

    /** Whether API JSON tells unset from zero. */
    public boolean isTristate() {
        return tristate;
    }

    public boolean isRequired() {
        return required;
    }

    public boolean replaces() {
        return replaces;
    }

    public long min() {
        return min;
    }

    public long max() {
        return max;
    }

    /** The strings that the member may hold, or none if it may hold any. */
    public List<String> choices() {
        return choices;
    }

    public boolean takesAnyText() {
        return anyText;
    }

    /** An enum's constants, in the order of {@link #choices}. */
    public List<Object> constants() {
        return constants;
    }

    /** As a draft holds it. */
    public @Nullable Object declaredDefault() {
        return declaredDefault;
    }

    /** The shape of the blocks that the member holds. */
    public Shape shape() {
        Shape known = shape;
        if (known == null) {
            known = Shape.of(element);
            shape = known;
        }
        return known;
    }

    /** The same as asking {@link #shape} for a label, without the cost of reading a shape that may never be used. */
    public boolean holdsLabelled() {
        return element.getRecordComponents().length > 0
                && element.getRecordComponents()[0].isAnnotationPresent(Label.class);
    }

    public @Nullable Object valueIn(Object record) {
        try {
            return accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot read " + component, e);
        }
    }

    /** As {@link #valueIn}, but several times quicker, and slow to make. */
    MethodHandle getter() {
        try {
            return MethodHandles.publicLookup()
                    .unreflect(accessor)
                    .asType(MethodType.methodType(Object.class, Object.class));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot read " + component, e);
        }
    }

    /** A scalar of the model, as a draft would hold it. */
    public @Nullable Object scalarIn(Object record) {
        return scalar(valueIn(record));
    }

    static @Nullable Object scalar(@Nullable Object value) {
        if (value instanceof Integer number) {
            return number.longValue();
        }
        if (value instanceof Duration duration) {
            return duration.toNanos();
        }
        return value instanceof Enum<?> && value instanceof Spelled constant ? constant.text() : value;
    }

    /** The scalar that stands for nothing, as a draft would hold it. */
    public Object zero() {
        return switch (kind) {
            case BOOL -> false;
            case INT, DURATION -> 0L;
            default -> "";
        };
    }

    private static Class<?> elementOf(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return elementOf(arguments[arguments.length - 1]);
        }
        return (Class<?>) type;
    }

    private static MemberKind kindOf(Type type, Class<?> element) {
        if (type instanceof ParameterizedType generic) {
            if (generic.getRawType().equals(List.class)) {
                return element.isRecord()
                        ? MemberKind.BLOCKS
                        : element == String.class ? MemberKind.STRINGS : MemberKind.INTS;
            } else if (generic.getActualTypeArguments()[1] instanceof ParameterizedType) {
                return MemberKind.STRINGS_MAP;
            }
            return element.isRecord()
                    ? MemberKind.BLOCK_MAP
                    : element == String.class ? MemberKind.STRING_MAP : MemberKind.FREE_MAP;
        } else if (element.isRecord()) {
            return MemberKind.BLOCK;
        } else if (element == String.class || element.isEnum()) {
            return MemberKind.STRING;
        }
        return element == boolean.class
                ? MemberKind.BOOL
                : element == Duration.class ? MemberKind.DURATION : MemberKind.INT;
    }

    private static List<String> spellings(List<Object> constants) {
        var texts = new ArrayList<String>();
        for (Object constant : constants) {
            texts.add(((Spelled) constant).text());
        }
        return List.copyOf(texts);
    }

    private static String snakeCase(String javaName) {
        var name = new StringBuilder();
        for (int i = 0; i < javaName.length(); i++) {
            char c = javaName.charAt(i);
            if (Character.isUpperCase(c)) {
                name.append('_');
            }
            name.append(Character.toLowerCase(c));
        }
        return name.toString();
    }
}
