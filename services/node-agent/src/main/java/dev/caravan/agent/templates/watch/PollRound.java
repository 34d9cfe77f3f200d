package dev.caravan.agent.templates.watch;

import dev.caravan.agent.templates.watch.BlockingQueryClient.Position;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/**
 * A poll round finds the watches whose answers may have changed. It makes each read once, whatever the number of watches
 * and tokens, and only indexes pass between them. Tasks take turns, and what does not fit is left for the next round.
 */
final class PollRound {
    interface IndexReader {
        /**
         * Returns empty if Consul refuses.
         *
         * @throws IOException if it does not answer
         */
        Optional<Position> read(String target, String token) throws IOException, InterruptedException;
    }

    /** A waiter is a watch with no connection of its own. Its answer was current at the gates' indexes that it holds. */
    static final class Waiter {
        final ChangeProbes probes;
        final String token;
        final Position position;
        final List<QueryOwner> owners;
        final CountDownLatch changed = new CountDownLatch(1);
        final Map<String, Position> gates = new HashMap<>();

        Waiter(ChangeProbes probes, String token, Position position, List<QueryOwner> owners) {
            this.probes = probes;
            this.token = token;
            this.position = position;
            this.owners = owners;
        }
    }

    private static final int MOST_READS = 128;

    private final Map<List<String>, Optional<Position>> read = new HashMap<>();
    private final List<Waiter> checked = new ArrayList<>();
    private final IndexReader reader;
    private int woken;

    PollRound(IndexReader reader) {
        this.reader = reader;
    }

    /** Wakes those that should read again. Returns the waiters that it got to, which should come last next time. */
    List<Waiter> run(List<Waiter> waiters) throws IOException, InterruptedException {
        var byTask = new LinkedHashMap<Object, Deque<Waiter>>();
        for (Waiter waiter : waiters) {
            waiter.owners.forEach(owner -> byTask.computeIfAbsent(owner.task(), _ -> new ArrayDeque<>())
                    .add(waiter));
        }
        var done = new HashSet<Waiter>();
        while (!byTask.isEmpty() && read.size() < MOST_READS) {
            for (Deque<Waiter> queue : byTask.values()) {
                for (int before = read.size(); !queue.isEmpty() && read.size() == before; ) {
                    Waiter waiter = queue.remove();
                    if (done.add(waiter)) {
                        check(waiter);
                    }
                }
            }
            byTask.values().removeIf(Deque::isEmpty);
        }
        return checked;
    }

    /** Returns how many requests it has made or caused. */
    int requests() {
        return read.size() + woken;
    }

    private void check(Waiter waiter) throws IOException, InterruptedException {
        checked.add(waiter);
        for (List<String> gate : waiter.probes.gates()) {
            if (!hasMoved(gate, waiter)) {
                return;
            }
        }
        Optional<Position> now = read(waiter.probes.own(), waiter.token, waiter.probes.dependsOnToken());
        if (now.isEmpty() || !waiter.probes.isUnchanged(waiter.position, now.get())) {
            woken++;
            waiter.changed.countDown();
        }
    }

    /** A gate that the token may not read counts as moved. */
    private boolean hasMoved(List<String> gate, Waiter waiter) throws IOException, InterruptedException {
        boolean moved = false;
        for (String target : gate) {
            Optional<Position> now = read(target, waiter.token, false);
            moved |= now.isEmpty() || !now.get().equals(waiter.gates.put(target, now.get()));
        }
        return moved;
    }

    private Optional<Position> read(String target, String token, boolean perToken)
            throws IOException, InterruptedException {
        List<String> key = List.of(target, perToken ? token : "");
        if (!read.containsKey(key)) {
            read.put(key, reader.read(target, token));
        }
        return read.get(key);
    }
}
