package dev.caravan.agent.identity;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.background.BlockingAction;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.Stored;
import dev.caravan.model.format.Format;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Token delivery writes a task's tokens, and restarts or signals the task when one is replaced. That action is saved
 * before the token is, so it is carried out even if the agent is killed in between.
 */
public final class TokenDelivery {
    /** A change action is a block's {@code change_mode} and {@code change_signal}. */
    public record ChangeAction(String mode, String signal, String reason) {
        boolean tellsTask() {
            return mode.matches("restart|signal");
        }
    }

    @Format("token-changes-owed")
    record OwedActions(Set<ChangeAction> reactions) {}

    private static final int OWNER_ONLY = 0600;
    private static final int ANY_USER = 0644;

    private final TaskContext task;
    private final Set<ChangeAction> owed = new HashSet<>();
    private final Object delivering = new Object();

    /** @param possible all that the task's tokens can ask for, which count as owed if the note is damaged */
    TokenDelivery(TaskContext task, List<ChangeAction> possible) {
        this.task = task;
        Stored<OwedActions> note = task.loadNote(OwedActions.class);
        note.value().ifPresent(saved -> owed.addAll(saved.reactions()));
        if (note.damaged()) {
            possible.stream().filter(ChangeAction::tellsTask).forEach(owed::add);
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

    public void replace(ChangeAction action, BlockingAction change) throws IOException, InterruptedException {
        synchronized (this) {
            if (action.tellsTask() && owed.add(action)) {
                save();
            }
            change.run();
        }
        deliverInBackground();
    }

    /**
     * Carries out the owed actions on a thread of its own, since the task may be in the middle of a start that needs
     * the caller's locks.
     */
    public void deliverInBackground() {
        if (!owedActions().isEmpty()) {
            BackgroundThread.spawn("token-delivery", () -> {
                try {
                    deliver();
                } catch (IOException e) {
                    task.emitEvent("Signaling", "The task cannot be told of its new token: " + Backoff.reason(e));
                }
            });
        }
    }

    /** A restart stays owed until the next launch, since the agent may die before it has carried it out. */
    private void deliver() throws IOException, InterruptedException {
        synchronized (delivering) {
            for (ChangeAction action : owedActions()) {
                if (action.mode().equals("restart")) {
                    task.restart(action.reason());
                } else {
                    // A task that is not running needs none: it reads the new file when it starts.
                    task.signal(Signal.named(action.signal()).orElse(Signal.HUP), action.reason());
                    forget(Set.of(action));
                }
            }
        }
    }

    /** Drops the owed actions, since the task is about to start with the latest tokens. */
    synchronized void launching() throws IOException {
        forget(owedActions());
    }

    private synchronized Set<ChangeAction> owedActions() {
        return Set.copyOf(owed);
    }

    private synchronized void forget(Set<ChangeAction> delivered) throws IOException {
        if (owed.removeAll(delivered)) {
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
        task.saveNote(new OwedActions(owed));
    }
}
