package dev.caravan.model.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import dev.caravan.model.format.Declarations;
import dev.caravan.model.format.Since;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** This modifier leaves a member that is marked {@link Since} out of JSON while it holds its default. */
final class LaterMembers extends BeanSerializerModifier {
    /** A writer that has a level as this attribute also leaves out the members that are newer. */
    static final String LEVEL = "format level";

    private static final long serialVersionUID = 1;

    @Override
    public List<BeanPropertyWriter> changeProperties(
            SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> properties) {
        if (bean.getBeanClass().isRecord()) {
            for (RecordComponent member : bean.getBeanClass().getRecordComponents()) {
                if (member.isAnnotationPresent(Since.class)) {
                    properties.replaceAll(
                            it -> it.getMember().getName().equals(member.getName()) ? new Writer(it, member) : it);
                }
            }
        }
        return properties;
    }

    private static final class Writer extends BeanPropertyWriter {
        private static final long serialVersionUID = 1;

        private final int since;
        private final transient @Nullable Object unset;

        Writer(BeanPropertyWriter usual, RecordComponent member) {
            super(usual);
            since = Declarations.since(member);
            unset = Declarations.defaultOf(member);
        }

        @Override
        public void serializeAsField(Object record, JsonGenerator out, SerializerProvider provider) throws Exception {
            boolean tooNew = provider.getAttribute(LEVEL) instanceof Integer level && since > level;
            if (!tooNew && !Objects.equals(get(record), unset)) {
                super.serializeAsField(record, out, provider);
            }
        }
    }
}
