package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.plumbing.http.ReplyBody;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.impl.HttpServerRequestInternal;
import io.vertx.ext.web.RoutingContext;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Iterator;

/** A paced writer gives a connection one piece at a time, and closes a connection that takes nothing for too long. */
public final class PacedWriter {
    private final RoutingContext routing;
    private final Context context;
    private final Duration timeout;
    private ByteBuffer current = ByteBuffer.allocate(0);

    public PacedWriter(RoutingContext routing, Duration timeout) {
        this.routing = routing;
        this.context = ((HttpServerRequestInternal) routing.request()).context();
        this.timeout = timeout;
    }

    /** Completes on the request's event loop, once the connection has taken all of it. Writes must not overlap. */
    public Future<Void> write(Iterator<ByteBuffer> parts) {
        Promise<Void> taken = Promise.promise();
        context.runOnContext(_ -> writePiece(parts, taken));
        return taken.future();
    }

    private void writePiece(Iterator<ByteBuffer> parts, Promise<Void> taken) {
        Buffer piece = Buffer.buffer();
        while (piece.length() < ReplyBody.PIECE && (current.hasRemaining() || parts.hasNext())) {
            if (!current.hasRemaining()) {
                current = parts.next();
            }
            byte[] next = new byte[Math.min(current.remaining(), ReplyBody.PIECE - piece.length())];
            current.get(next);
            piece.appendBytes(next);
        }
        if (piece.length() == 0) {
            // An idle stream must not keep the last thing that it sent.
            current = ByteBuffer.allocate(0);
            taken.tryComplete();
        } else if (routing.response().closed()) {
            taken.tryFail("the reader has left");
        } else {
            long timer = context.owner().setTimer(timeout.toMillis(), _ -> {
                VertxReplies.cutOff(routing);
                taken.tryFail("the reader takes nothing");
            });
            routing.response()
                    .write(piece)
                    .onComplete(_ -> context.owner().cancelTimer(timer))
                    .onSuccess(_ -> context.runOnContext(_ -> writePiece(parts, taken)))
                    .onFailure(taken::tryFail);
        }
    }
}
