package dev.caravan.api.plumbing.http.edge;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.caravan.api.plumbing.http.ReplyBody;
import dev.caravan.model.json.Json;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** This class builds the replies of resources. */
public final class Replies {
    static final String INDEX = "X-Nomad-Index";

    private Replies() {}

    public static Response.ResponseBuilder json(@Nullable Object body) {
        return ok(body instanceof byte[] ready ? ready : Json.bytes(body), MediaType.APPLICATION_JSON);
    }

    public static Response.ResponseBuilder ok(byte[] body, String mediaType) {
        return Response.ok(body.length <= ReplyBody.PIECE ? body : ReplyBody.of(List.of(body)), mediaType);
    }

    /** Streams a body that is too large to hold as text. It must be called off the event loop. */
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

    /** An error is plain text, as Nomad's clients expect. */
    public static Response.ResponseBuilder error(int status, @Nullable String message) {
        return Response.status(status)
                .type("text/plain;charset=UTF-8")
                .header("X-Content-Type-Options", "nosniff")
                .entity(Objects.requireNonNullElse(message, ""));
    }
}
