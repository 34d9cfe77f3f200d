package dev.caravan.cli.http;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** An HTTP reply is a successful answer, in which a null or absent string, list or map reads as an empty one. */
public final class HttpReply {
    private static final ObjectMapper MAPPER = Json.MAPPER.copy();

    static {
        for (Class<?> type : List.of(String.class, List.class, Map.class, SortedMap.class)) {
            MAPPER.configOverride(type).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
        }
    }

    private final byte[] body;
    private final HttpHeaders headers;
    private final URI from;

    HttpReply(byte[] body, HttpHeaders headers, URI from) {
        this.body = body;
        this.headers = headers;
        this.from = from;
    }

    public Optional<String> header(String name) {
        return headers.firstValue(name);
    }

    public JsonNode json() {
        return this.<JsonNode>read(MAPPER.constructType(JsonNode.class)).orElseGet(MAPPER::nullNode);
    }

    public <T> T as(Class<T> type) {
        return optional(type).orElseThrow(() -> unreadable("it is null"));
    }

    public <T> Optional<T> optional(Class<T> type) {
        return read(MAPPER.constructType(type));
    }

    public <T> List<T> list(Class<T> type) {
        return this.<List<T>>read(MAPPER.getTypeFactory().constructCollectionType(List.class, type))
                .orElse(List.of());
    }

    /** Returns the values of an object that is keyed by id. */
    public <T> Collection<T> values(Class<T> type) {
        return this.<Map<String, T>>read(MAPPER.getTypeFactory().constructMapType(Map.class, String.class, type))
                .orElse(Map.of())
                .values();
    }

    private <T> Optional<T> read(JavaType type) {
        try {
            return Optional.ofNullable(MAPPER.readValue(body, type));
        } catch (IOException e) {
            throw unreadable(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private CommandFailure unreadable(String why) {
        return new CommandFailure("the answer from " + from + " cannot be read; is this the right address? " + why);
    }
}
