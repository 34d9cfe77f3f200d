package dev.caravan.agent.templates.watch;

import dev.caravan.agent.identity.TaskIdentity;
import dev.caravan.agent.templates.watch.BlockingQueryClient.Position;
import dev.caravan.agent.templates.watch.BlockingQueryClient.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** This source asks job-api with a task's identity. Every replica is current, and drops a wait that is cancelled. */
record ClusterQuerySource(BlockingQueryClient api, ConnectionShares reads, String target, TaskIdentity identity)
        implements QuerySource {
    private static final Duration WAIT = Duration.ofSeconds(60);

    @Override
    public Reply read(List<QueryOwner> owners) throws IOException, InterruptedException {
        String token = identity.token();
        return reads.send(owners, () -> api.read(target, token));
    }

    @Override
    public Reply readNewest(List<QueryOwner> owners) throws IOException, InterruptedException {
        return read(owners);
    }

    @Override
    public Reply next(Position last, List<QueryOwner> owners) throws IOException, InterruptedException {
        return api.await(target, identity.token(), last.index(), WAIT);
    }
}
