package dev.caravan.api.plumbing.admission.edge;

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
        HttpServerRequest request = routing.request();
        Promise<Buffer> whole = Promise.promise();
        Buffer read = Buffer.buffer();
        routing.addEndHandler(_ -> whole.tryFail(cutShort()));
        if (routing.response().closed()) {
            whole.tryFail(cutShort());
        } else if (request.isEnded()) {
            whole.complete(read);
        } else {
            if (request.headers().contains(HttpHeaders.EXPECT)) {
                request.headers().remove(HttpHeaders.EXPECT);
                routing.response().writeContinue();
            }
            request.handler(part -> {
                        if (read.length() + part.length() > LIMIT) {
                            whole.tryFail(Refusal.invalid("this request's body is limited to " + LIMIT + " bytes"));
                        } else {
                            read.appendBuffer(part);
                        }
                    })
                    .endHandler(_ -> whole.tryComplete(read))
                    .resume();
        }
        return whole.future().map(body -> {
            ((RoutingContextInternal) routing).setBody(body);
            return Body.parse(body.getBytes());
        });
    }

    private static Refusal cutShort() {
        return Refusal.invalid("the connection ended before the request's body did");
    }
}
