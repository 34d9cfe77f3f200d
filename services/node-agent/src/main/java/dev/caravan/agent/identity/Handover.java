package dev.caravan.agent.identity;

import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.Stored;
import dev.caravan.agent.routine.Backoff;
import dev.caravan.model.format.Format;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Gives a task its tokens, and owes it a restart or a signal when one is replaced. The debt is written down before the
 * token is, so an agent that is killed in between still pays it.
 */
public final class Handover {
    /** A block's {@code change_mode} and {@code change_signal}. */
    public record Reaction(String mode, String signal, String reason) {
        boolean tellsTask() {
            return mode.matches("restart|signal");
        }
    }

    public interface Change {
        void make() throws IOException, InterruptedException;
    }

    @Format("token-changes-owed")
    record Owed(Set<Reaction> reactions) {}

    private static final int OWNER_ONLY = 0600;
    private static final int ANY_USER = 0644;

    private final TaskContext task;
    private final Set<Reaction> owed = new HashSet<>();
    private final Object paying = new Object();

    /** @param possible all that the task's tokens can ask for, which count as owed if the note is damaged */
    Handover(TaskContext task, List<Reaction> possible) {
        this.task = task;
        Stored<Owed> note = task.recall(Owed.class);
        note.value().ifPresent(saved -> owed.addAll(saved.reactions()));
        if (note.damaged()) {
            possible.stream().filter(Reaction::tellsTask).forEach(owed::add);
        }
    }

    /** Under a root of its own a task's user need not be the host's, and the allocation's folder is the guard. */
    public void write(String path, String token) throws IOException, InterruptedException {
        byte[] content = token.getBytes(StandardCharsets.US_ASCII);
        if (holds(path, content)) {
            return;
        }
        Optional<Owner> owner = task.hasOwnRoot() ? Optional.empty() : task.owner();
        task.files().replace(path, content, owner.isPresent() ? OWNER_ONLY : ANY_USER, owner.orElse(Owner.AGENT));
    }

    public void replace(Reaction reaction, Change change) throws IOException, InterruptedException {
        synchronized (this) {
            if (reaction.tellsTask() && owed.add(reaction)) {
                save();
            }
            change.make();
        }
        payAside();
    }

    /** Pays on a thread of its own, since the task may be in the middle of a start that needs the caller's locks. */
    public void payAside() {
        if (!debts().isEmpty()) {
            Thread.startVirtualThread(() -> {
                try {
                    pay();
                } catch (IOException e) {
                    task.tell("Signaling", "The task cannot be told of its new token: " + Backoff.reason(e));
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            });
        }
    }

    /** A restart stays owed until the next launch, since the agent may die before it has carried it out. */
    private void pay() throws IOException, InterruptedException {
        synchronized (paying) {
            for (Reaction reaction : debts()) {
                if (reaction.mode().equals("restart")) {
                    task.restart(reaction.reason());
                } else {
                    // A task that is not running needs none: it reads the new file when it starts.
                    task.signal(Signal.named(reaction.signal()).orElse(Signal.HUP), reaction.reason());
                    forget(Set.of(reaction));
                }
            }
        }
    }

    /** The task is about to start with the latest of everything. */
    synchronized void launching() throws IOException {
        forget(debts());
    }

    private synchronized Set<Reaction> debts() {
        return Set.copyOf(owed);
    }

    private synchronized void forget(Set<Reaction> paid) throws IOException {
        if (owed.removeAll(paid)) {
            save();
        }
    }

    /** A program that watches the file must not see it change when the token has not. */
    private boolean holds(String path, byte[] content) {
        try {
            return task.files()
                    .read(path, content.length)
                    .filter(it -> Arrays.equals(it, content))
                    .isPresent();
        } catch (IOException longerOrNoFile) {
            return false;
        }
    }

    private void save() throws IOException {
        task.remember(new Owed(owed));
    }
}
