package dev.caravan.agent.templates.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.templates.watch.BlockingQueryClient.Position;
import dev.caravan.agent.templates.watch.BlockingQueryClient.Reply;
import dev.caravan.template.query.QueryAnswer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A watch tells a server that lags from a store that was restored. */
@Timeout(60)
class QueryWatchTest {
    private final BlockingQueue<Reply> anyServer = new LinkedBlockingQueue<>();
    private final BlockingQueue<Reply> leader = new LinkedBlockingQueue<>();
    private final BlockingQueue<WatchUpdate> told = new LinkedBlockingQueue<>();
    private final QueryWatch watch = new QueryWatch(new QuerySource() {
        @Override
        public Reply read(List<QueryOwner> owners) throws InterruptedException {
            return anyServer.take();
        }

        @Override
        public Reply readNewest(List<QueryOwner> owners) throws IOException {
            return Optional.ofNullable(leader.poll()).orElseThrow(() -> new IOException("no leader"));
        }

        @Override
        public Reply next(Position last, List<QueryOwner> owners) throws InterruptedException {
            return anyServer.take();
        }
    });

    @AfterEach
    void stop() {
        watch.stop();
    }

    @Test
    void aServerThatLagsIsOverruledByTheLeader() throws InterruptedException {
        leader.add(reply("new", 10));
        follow(reply("new", 10), reply("old", 5), reply("newer", 11));

        assertThat(List.of(told.take(), told.take())).containsExactly(fresh("new"), fresh("newer"));
    }

    @Test
    void withoutALeaderOlderDataIsNeverTaken() throws InterruptedException {
        follow(reply("new", 10), reply("old", 5), reply("old", 5), reply("new", 10));

        assertThat(List.of(told.take(), told.take(), told.take()))
                .containsExactly(fresh("new"), new WatchUpdate.Unavailable("no leader"), fresh("new"));
    }

    @Test
    void aRestoreIsFollowed() throws InterruptedException {
        leader.add(reply("restored", 5));
        follow(reply("lost", 10), reply("restored", 5), reply("next", 6));

        assertThat(List.of(told.take(), told.take(), told.take()))
                .containsExactly(fresh("lost"), fresh("restored"), fresh("next"));
    }

    @Test
    void anElectionIsNoNewsButALongTimeWithoutALeaderIs() throws InterruptedException {
        follow(
                reply("a", 1),
                new Reply(answer("b"), 2, Duration.ofSeconds(10)),
                new Reply(answer("b"), 2, Duration.ofMinutes(1)));

        assertThat(List.of(told.take(), told.take(), told.take()))
                .containsExactly(fresh("a"), fresh("b"), new WatchUpdate.Doubtful(answer("b")));
    }

    private void follow(Reply... replies) {
        anyServer.addAll(List.of(replies));
        watch.add(new QueryOwner("job", "task"), told::add);
    }

    private static Reply reply(String text, long index) {
        return new Reply(answer(text), index, Duration.ZERO);
    }

    private static WatchUpdate fresh(String text) {
        return new WatchUpdate.Fresh(answer(text));
    }

    private static QueryAnswer answer(String text) {
        return new QueryAnswer.Found(text);
    }
}
