package dev.caravan.api.store.simulation;

import dev.caravan.api.store.Unavailable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A connection carries one replica's calls to the database and the replies back, and loses or delays either. It ends
 * with the server, so a reply that the replica has not read by a restart is lost.
 */
final class Connection {
    private final SimulatedReplica replica;
    private final Agenda agenda;
    private final SimulatedDatabase database;
    private final long run;

    Connection(SimulatedReplica replica, World world) {
        this.replica = replica;
        this.agenda = world.agenda();
        this.database = world.database();
        this.run = database.run();
    }

    <T> CompletableFuture<T> call(long timeout, Supplier<T> onServer) {
        CompletableFuture<T> answer = answerWithin(timeout);
        toServer(answer, () -> {
            try {
                T result = onServer.get();
                toReplica(answer, () -> answer.complete(result));
            } catch (RuntimeException thrown) {
                toReplica(answer, () -> answer.completeExceptionally(thrown));
            }
        });
        return answer;
    }

    <T> CompletableFuture<T> answerWithin(long timeout) {
        var answer = new CompletableFuture<T>();
        replica.after(timeout, () -> answer.completeExceptionally(Unavailable.database()));
        return answer;
    }

    void toServer(CompletableFuture<?> answer, Runnable arrival) {
        agenda.after(agenda.latency(), () -> arrive(answer, arrival));
    }

    void toReplica(CompletableFuture<?> answer, Runnable arrival) {
        replica.after(agenda.latency(), () -> arrive(answer, arrival));
    }

    boolean isOpen() {
        return database.isUp() && run == database.run();
    }

    private void arrive(CompletableFuture<?> answer, Runnable arrival) {
        if (isOpen() && !replica.isCutOff() && !agenda.fault()) {
            arrival.run();
        } else {
            replica.after(1, () -> answer.completeExceptionally(Unavailable.database()));
        }
    }
}
