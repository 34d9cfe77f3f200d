package dev.caravan.api.plumbing.admission.edge;

import java.util.function.LongConsumer;
import java.util.concurrent.atomic.AtomicLong;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.ledger.state.Refusal;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.impl.RoutingContextInternal;

/** This class reads a request's body ahead of its resource, and leaves it where the resource will find it. */
final class BodyPeek {
    private static final int LIMIT = 256 * 1024;

    private BodyPeek() {}

    static Future<Body> peek(RoutingContext routing) {
        var size = new AtomicLong();
        return read(routing, more -> {
                    if (size.addAndGet(more) > LIMIT) {
                        throw Refusal.invalid("this request's body is limited to " + LIMIT + " bytes");
                    }
                })
                .map(body -> Body.parse(body.getBytes()));
    }

    /** @param count is told the size of each part, and throws to refuse it */
    static Future<Buffer> read(RoutingContext routing, LongConsumer count) {
        HttpServerRequest request = routing.request();
        Promise<Buffer> whole = Promise.promise();
        Buffer read = Buffer.buffer();
        if (routing.response().closed()) {
            whole.fail(cutShort());
        } else if (request.isEnded()) {
            whole.complete(read);
        } else {
            if (request.headers().contains(HttpHeaders.EXPECT)) {
                request.headers().remove(HttpHeaders.EXPECT);
                routing.response().writeContinue();
            }
            routing.addEndHandler(_ -> whole.tryFail(cutShort()));
            request.handler(part -> {
                        try {
                            count.accept(part.length());
                            read.appendBuffer(part);
                        } catch (RuntimeException refused) {
                            request.handler(_ -> {}).endHandler(_ -> {});
                            whole.tryFail(refused);
                        }
                    })
                    .endHandler(_ -> whole.tryComplete(read))
                    .resume();
        }
        return whole.future().map(body -> {
            ((RoutingContextInternal) routing).setBody(body);
            return body;
        });
    }

    private static Refusal cutShort() {
        return Refusal.invalid("the connection ended before the request's body did");
    }
}
