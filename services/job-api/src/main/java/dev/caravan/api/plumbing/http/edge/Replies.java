package dev.caravan.api.plumbing.http.edge;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.caravan.model.json.Json;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds replies. */
public final class Replies {
    static final String INDEX = "X-Nomad-Index";

    private Replies() {}

    public static Response.ResponseBuilder json(@Nullable Object body) {
        return Response.ok(body instanceof byte[] ready ? ready : Json.bytes(body), MediaType.APPLICATION_JSON_TYPE);
    }

    /** For a body too large to hold as text, which its reader parses as it is written. Only off the event loop. */
    public static Response streamed(Object body) {
        StreamingOutput json = out -> Json.MAPPER
                .writer()
                .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .writeValue(out, body);
        return Response.ok(json, MediaType.APPLICATION_JSON_TYPE).build();
    }

    /** The reply to a write. */
    public static Response written(long index, @Nullable Object body) {
        return json(body).header(INDEX, index).build();
    }

    /** Plain text, as Nomad's clients expect of an error. */
    public static Response.ResponseBuilder error(int status, @Nullable String message) {
        return Response.status(status)
                .type("text/plain;charset=UTF-8")
                .header("X-Content-Type-Options", "nosniff")
                .entity(Objects.requireNonNullElse(message, ""));
    }
}
