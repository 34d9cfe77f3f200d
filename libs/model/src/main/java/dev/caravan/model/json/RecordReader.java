package dev.caravan.model.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import dev.caravan.model.format.Declarations;
import dev.caravan.model.format.Since;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This deserializer reads a record as Jackson does, but quicker, into less memory, and with the declared default for a missing member. It expects the members in the order in which they
 * are written, which spares a look-up for each. And it reuses what it read last wherever that comes again, as most of an
 * allocation does within one job. So nothing that was read may ever be changed.
 */
final class RecordReader extends DelegatingDeserializer {
    static final String NO_DEFAULTS = "no defaults";

    private static final long serialVersionUID = 1;

    /** Longer texts seldom come again, and should not be kept. */
    private static final int LONGEST_REUSED = 128;

    /** Nor should a record with a longer list: a snapshot would keep the cluster of that moment in memory for ever. */
    private static final int LONGEST_KEPT_LIST = 256;

    static final class Modifier extends BeanDeserializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> usual) {
            return bean.getBeanClass().isRecord()
                            && usual instanceof BeanDeserializerBase reader
                            && reader.getValueInstantiator().canCreateFromObjectWith()
                    ? new RecordReader(usual)
                    : usual;
        }
    }

    private record Member(SerializedString name, SettableBeanProperty property, boolean isList, boolean isMap) {}

    /** One record's members while they are read. It is not changed once another reading can see it. */
    private static final class Reading {
        final @Nullable String[] texts;
        final @Nullable Object[] values;
        boolean differs;
        boolean isLarge;

        @Nullable
        Object record;

        Reading(int members) {
            texts = new String[members];
            values = new Object[members];
        }
    }

    private transient volatile Member @Nullable [] members;
    private transient volatile @Nullable Object @Nullable [] defaults;
    private transient volatile @Nullable Reading last;

    private RecordReader(JsonDeserializer<?> usual) {
        super(usual);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
        return new RecordReader(usual);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
        Member[] all = members(context);
        if (in.currentToken() != JsonToken.START_OBJECT || all.length == 0) {
            return super.deserialize(in, context);
        }
        Reading before = last;
        var now = new Reading(all.length);
        boolean present = true;
        for (int at = 0; at < all.length; at++) {
            // After a member that was missing, the parser already stands on the next name.
            present = present
                    ? in.nextFieldName(all[at].name())
                    : in.hasToken(JsonToken.FIELD_NAME)
                            && all[at].name().getValue().equals(in.currentName());
            if (present) {
                read(all[at], at, before, now, in, context);
            } else {
                now.values[at] = missing(all[at], at, context);
                now.differs |= before == null || !isSame(now.values[at], before.values[at]);
            }
        }
        if (present) {
            in.nextToken();
        }
        readRest(all, now, in, context);
        if (before != null && before.record != null && !now.differs) {
            return before.record;
        }
        Object record = usual().getValueInstantiator().createFromObjectWith(context, now.values);
        now.record = record;
        last = now.isLarge ? null : now;
        return record;
    }

    private @Nullable Object missing(Member member, int at, DeserializationContext context) throws IOException {
        @Nullable Object[] known = defaults;
        if (known == null) {
            known = Stream.of(handledType().getRecordComponents())
                    .map(Declarations::defaultOf)
                    .toArray();
            defaults = known;
        }
        return context.getAttribute(NO_DEFAULTS) == null
                        || handledType().getRecordComponents()[at].isAnnotationPresent(Since.class)
                ? known[at]
                : member.property().getNullValueProvider().getAbsentValue(context);
    }

    /** Reads the members that are unknown or out of order. */
    private void readRest(Member[] all, Reading now, JsonParser in, DeserializationContext context) throws IOException {
        for (; in.currentToken() == JsonToken.FIELD_NAME; in.nextToken()) {
            now.differs = true;
            String name = in.currentName();
            SettableBeanProperty known = usual().findProperty(name);
            if (known == null) {
                in.nextToken();
                context.handleUnknownProperty(in, this, handledType(), name);
            } else {
                read(all[known.getCreatorIndex()], known.getCreatorIndex(), null, now, in, context);
            }
        }
    }

    private void read(
            Member member, int at, @Nullable Reading before, Reading now, JsonParser in, DeserializationContext context)
            throws IOException {
        String text = in.nextTextValue();
        Object old = before == null ? null : before.values[at];
        now.texts[at] = text != null && text.length() <= LONGEST_REUSED ? text : null;
        if (text != null && before != null && text.equals(before.texts[at])) {
            now.values[at] = old;
            return;
        }
        Object value;
        try {
            value = member.property().deserialize(in, context);
        } catch (JsonMappingException e) {
            throw JsonMappingException.wrapWithPath(
                    e, handledType(), member.property().getName());
        }
        if (value != null && member.isList()) {
            now.isLarge |= ((List<?>) value).size() > LONGEST_KEPT_LIST;
            value = reused((List<?>) value, (List<?>) old);
        } else if (value != null && member.isMap()) {
            value = reused((Map<?, ?>) value, (Map<?, ?>) old);
        }
        now.values[at] = value;
        now.differs |= !isSame(value, old);
    }

    private static List<?> reused(List<?> list, @Nullable List<?> old) {
        int size = list.size();
        boolean same = old != null && old.size() == size;
        for (int i = 0; same && old != null && i < size; i++) {
            same = isSame(list.get(i), old.get(i));
        }
        return size == 0 ? Collections.emptyList() : same && old != null ? old : list;
    }

    /** Only maps of one entry are reused, since larger ones could be equal and yet differ in order. */
    private static Map<?, ?> reused(Map<?, ?> map, @Nullable Map<?, ?> old) {
        if (map.size() != 1) {
            return map.isEmpty() ? Collections.emptyMap() : map;
        }
        Map.Entry<?, ?> only = map.entrySet().iterator().next();
        if (only.getValue() == null) {
            return map;
        }
        return old != null && old.size() == 1 && isSame(only.getValue(), old.get(only.getKey()))
                ? old
                : Collections.singletonMap(only.getKey(), only.getValue());
    }

    /** Records are not compared: a member that came again has been reused already, and so is the same object. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(@Nullable Object value, @Nullable Object old) {
        return value == old || ((value instanceof Number || value instanceof String) && value.equals(old));
    }

    /** There are no members if one is left out of JSON. Jackson then reads the record by itself. */
    private Member[] members(DeserializationContext context) {
        Member[] known = members;
        if (known == null) {
            var properties = Arrays.stream(usual().getValueInstantiator().getFromObjectArguments(context.getConfig()))
                    .map(it -> it.isIgnorable() ? null : usual().findProperty(it.getName()))
                    .toList();
            known = properties.stream().anyMatch(Objects::isNull)
                    ? new Member[0]
                    : properties.stream()
                            .map(it -> new Member(
                                    new SerializedString(it.getName()),
                                    it,
                                    it.getType().hasRawClass(List.class),
                                    it.getType().hasRawClass(Map.class)))
                            .toArray(Member[]::new);
            members = known;
        }
        return known;
    }

    private BeanDeserializerBase usual() {
        return (BeanDeserializerBase) _delegatee;
    }
}
