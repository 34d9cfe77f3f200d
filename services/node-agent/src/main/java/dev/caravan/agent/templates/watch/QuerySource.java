package dev.caravan.agent.templates.watch;

import dev.caravan.agent.templates.watch.BlockingQueryClient.Position;
import dev.caravan.agent.templates.watch.BlockingQueryClient.Reply;
import java.io.IOException;
import java.util.List;

/** A query source answers one query under one credential. Its failures have a message that is fit for a task event. */
interface QuerySource {
    /** Returns an answer now, which may be an older one than the last. */
    Reply read(List<QueryOwner> owners) throws IOException, InterruptedException;

    /** Returns the answer that holds now, whatever its index. */
    Reply readNewest(List<QueryOwner> owners) throws IOException, InterruptedException;

    /** Returns once the answer may have changed, or after about a minute at most. */
    Reply next(Position last, List<QueryOwner> owners) throws IOException, InterruptedException;
}
