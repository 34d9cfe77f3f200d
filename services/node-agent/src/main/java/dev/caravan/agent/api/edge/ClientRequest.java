package dev.caravan.agent.api.edge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.alloc.AllocHandle;
import dev.caravan.agent.node.Agent;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ExecutionException;

/** A client request is one request to the agent's API, served by blocking code on a virtual thread. */
record ClientRequest(RoutingContext context, Agent agent) {
    AllocHandle allocation() throws NoSuchFileException {
        String id = Objects.requireNonNull(context.pathParam("id"));
        return agent.allocations()
                .find(new AllocId(id))
                .orElseThrow(() -> new NoSuchFileException(
                        null,
                        null,
                        "Unknown allocation \"" + id + "\": this node does not have it, or has collected its files"));
    }

    String text(String name) {
        return Objects.requireNonNullElse(context.request().getParam(name), "");
    }

    boolean flag(String name) {
        return text(name).equals("true") || text(name).equals("1");
    }

    long number(String name) {
        if (!text(name).matches("\\d{0,18}")) {
            throw new IllegalArgumentException(name + " must be a number that is not negative");
        }
        return text(name).isEmpty() ? 0 : Long.parseLong(text(name));
    }

    JsonNode body() {
        Buffer body = context.body().buffer();
        try {
            return Json.MAPPER.readTree(body == null ? new byte[0] : body.getBytes());
        } catch (IOException e) {
            throw new IllegalArgumentException("the body is not JSON", e);
        }
    }

    void answer(Object value) {
        context.response().putHeader("Content-Type", "application/json").end(Buffer.buffer(Json.bytes(value)));
    }

    /** Starts an answer of unknown length. */
    void stream(String contentType) throws IOException, InterruptedException {
        context.response().setChunked(true).putHeader("Content-Type", contentType);
        write(new byte[0]);
    }

    /** Returns once the bytes have left, so that a slow reader holds up its own thread and fills no memory. */
    void write(byte[] bytes) throws IOException, InterruptedException {
        await(context.response().write(Buffer.buffer(bytes)));
    }

    /** Returns the body of the answer that {@link #stream} has started. */
    OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int count) throws IOException {
                try {
                    ClientRequest.this.write(Arrays.copyOfRange(bytes, from, from + count));
                } catch (InterruptedException e) {
                    throw new InterruptedIOException();
                }
            }
        };
    }

    HttpServerResponse response() {
        return context.response();
    }

    static <T> T await(Future<T> future) throws IOException, InterruptedException {
        try {
            return future.toCompletionStage().toCompletableFuture().get();
        } catch (ExecutionException e) {
            throw new IOException("the client has gone", e);
        }
    }
}
