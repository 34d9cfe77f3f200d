package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.feature.Hook;
import dev.caravan.agent.feature.HookFailure;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A hook chain runs the hooks of one allocation or one task, in the order of their stages. */
final class HookChain<H extends Hook> {
    private interface Action {
        void run() throws HookFailure, IOException, InterruptedException;
    }

    private static final System.Logger LOG = System.getLogger(HookChain.class.getName());
    /** A hook that ignores its interrupt must not hold up a stop. */
    private static final Duration INTERRUPT_TIMEOUT = Duration.ofSeconds(5);

    private static final Duration RESUME_AGAIN = Duration.ofSeconds(2);

    private final AllocState state;
    private final List<H> all;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Thread worker;

    HookChain(AllocState state, List<H> all) {
        this.state = state;
        this.all = all;
    }

    List<H> all() {
        return all;
    }

    /** Returns false if the preparation was {@code cancelled} first. */
    boolean prepare(BooleanSupplier cancelled) throws HookFailure, InterruptedException {
        if (all.isEmpty()) {
            return true;
        }
        var done = new CompletableFuture<Boolean>();
        Thread preparing = Thread.startVirtualThread(() -> {
            try {
                for (H hook : all) {
                    run(hook::prepare);
                }
                done.complete(true);
            } catch (HookFailure | InterruptedException | Error e) {
                done.completeExceptionally(e);
            }
        });
        worker = preparing;
        state.wakeWhenDone(done);
        try {
            state.await(() -> done.isDone() || cancelled.getAsBoolean());
        } catch (InterruptedException e) {
            preparing.interrupt();
            throw e;
        }
        if (cancelled.getAsBoolean()) {
            interrupt();
            return false;
        }
        try {
            return done.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof HookFailure failure
                    ? failure
                    : HookFailure.retryable("Setup Failure", TaskEvents.describe(e));
        }
    }

    /** Resumes each hook once, and reports those that fail. */
    void resume(Consumer<HookFailure> onFailure) throws InterruptedException {
        for (H hook : all) {
            try {
                run(hook::resume);
            } catch (HookFailure e) {
                onFailure.accept(e);
            }
        }
    }

    /** Resumes beside a running task, until each hook has succeeded, one has failed for good, or {@link #interrupt}. */
    void resumeInBackground(Consumer<HookFailure> onFailure, Runnable onSuccess) {
        if (all.isEmpty()) {
            onSuccess.run();
            return;
        }
        worker = BackgroundThread.spawn("resume-hooks", () -> {
            for (int next = 0; next < all.size(); ) {
                try {
                    run(all.get(next)::resume);
                    next++;
                } catch (HookFailure e) {
                    onFailure.accept(e);
                    if (e.isPermanent()) {
                        return;
                    }
                    Thread.sleep(RESUME_AGAIN);
                }
            }
            onSuccess.run();
        });
    }

    /** Ends any preparing or resuming that is under way. */
    void interrupt() throws InterruptedException {
        Thread busy = worker;
        if (busy != null) {
            busy.interrupt();
            if (!busy.join(INTERRUPT_TIMEOUT)) {
                LOG.log(Level.WARNING, "A feature of allocation {0} goes on although it was interrupted", state.id());
            }
            worker = null;
        }
    }

    /** Calls every hook, even if one of them throws. */
    void notifyEach(Consumer<H> call) {
        all.forEach(hook -> notifyEach(hook, call));
    }

    /** Closes the hooks in reverse order. Only the first call counts. */
    void close(Hook.CloseReason why) {
        if (closed.compareAndSet(false, true)) {
            Thread busy = worker;
            if (busy != null) {
                busy.interrupt();
            }
            all.reversed().forEach(hook -> notifyEach(hook, it -> it.close(why)));
        }
    }

    private void notifyEach(H hook, Consumer<H> call) {
        try {
            call.accept(hook);
        } catch (RuntimeException e) {
            logFault(e);
        }
    }

    private void run(Action action) throws HookFailure, InterruptedException {
        try {
            action.run();
        } catch (HookFailure e) {
            requireUninterrupted();
            throw e;
        } catch (IOException e) {
            requireUninterrupted();
            throw HookFailure.retryable("Setup Failure", TaskEvents.describe(e));
        } catch (RuntimeException e) {
            requireUninterrupted();
            logFault(e);
            // The exception's message was not written for the public, and may quote a secret.
            throw HookFailure.retryable(
                    "Setup Failure",
                    "The agent met a fault of its own (" + e.getClass().getSimpleName() + "); see its log");
        }
        requireUninterrupted();
    }

    /** An interrupt often surfaces as some other failure. */
    private static void requireUninterrupted() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    private void logFault(RuntimeException e) {
        LOG.log(Level.ERROR, "A feature of allocation " + state.id() + " met a fault of the agent's own", e);
    }
}
