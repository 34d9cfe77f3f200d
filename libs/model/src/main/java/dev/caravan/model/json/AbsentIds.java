package dev.caravan.model.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import dev.caravan.model.id.TextId;
import java.io.IOException;
import java.util.List;

/** This modifier writes a missing id as the empty string, which is what scripts written for Nomad compare with. */
final class AbsentIds extends BeanSerializerModifier {
    private static final long serialVersionUID = 1;
    private static final JsonSerializer<Object> EMPTY = new JsonSerializer<>() {
        @Override
        public void serialize(Object value, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeString("");
        }
    };

    @Override
    public List<BeanPropertyWriter> changeProperties(
            SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> properties) {
        for (BeanPropertyWriter property : properties) {
            if (property.getType().isTypeOrSubTypeOf(TextId.class)) {
                property.assignNullSerializer(EMPTY);
            }
        }
        return properties;
    }
}
