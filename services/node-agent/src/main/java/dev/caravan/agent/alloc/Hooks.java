package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.Words;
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

/** The hooks of one allocation or one task, in the order of their stages. */
final class Hooks<H extends Hook> {
    private interface Step {
        void run() throws HookFailure, IOException, InterruptedException;
    }

    private static final System.Logger LOG = System.getLogger(Hooks.class.getName());
    /** A hook that is deaf to its interrupt must not hold up a stop. */
    private static final Duration LETTING_GO = Duration.ofSeconds(5);

    private static final Duration RESUME_AGAIN = Duration.ofSeconds(2);

    private final AllocState state;
    private final List<H> all;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Thread worker;

    Hooks(AllocState state, List<H> all) {
        this.state = state;
        this.all = all;
    }

    List<H> all() {
        return all;
    }

    /** Returns false if it became {@code pointless} first. */
    boolean prepare(BooleanSupplier pointless) throws HookFailure, InterruptedException {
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
            state.await(() -> done.isDone() || pointless.getAsBoolean());
        } catch (InterruptedException e) {
            preparing.interrupt();
            throw e;
        }
        if (pointless.getAsBoolean()) {
            interrupt();
            return false;
        }
        try {
            return done.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof HookFailure failure
                    ? failure
                    : HookFailure.passing("Setup Failure", Words.of(e));
        }
    }

    /** Resumes each hook once, and tells of those that fail. */
    void resume(Consumer<HookFailure> trouble) throws InterruptedException {
        for (H hook : all) {
            try {
                run(hook::resume);
            } catch (HookFailure e) {
                trouble.accept(e);
            }
        }
    }

    /** Resumes beside a running task, until each hook has succeeded, one has failed for good, or {@link #interrupt}. */
    void resumeAside(Consumer<HookFailure> trouble) {
        if (all.isEmpty()) {
            return;
        }
        worker = Thread.startVirtualThread(() -> {
            try {
                for (int next = 0; next < all.size(); ) {
                    try {
                        run(all.get(next)::resume);
                        next++;
                    } catch (HookFailure e) {
                        trouble.accept(e);
                        if (e.isPermanent()) {
                            return;
                        }
                        Thread.sleep(RESUME_AGAIN);
                    }
                }
            } catch (InterruptedException runEnded) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** Ends any preparing or resuming that is under way. */
    void interrupt() throws InterruptedException {
        Thread busy = worker;
        if (busy != null) {
            busy.interrupt();
            if (!busy.join(LETTING_GO)) {
                LOG.log(Level.WARNING, "A feature of allocation {0} goes on although it was interrupted", state.id());
            }
            worker = null;
        }
    }

    /** One feature's fault must not keep the news from the others. */
    void inform(Consumer<H> news) {
        all.forEach(hook -> inform(hook, news));
    }

    /** Only the first call counts. */
    void close(Hook.Closing why) {
        if (closed.compareAndSet(false, true)) {
            Thread busy = worker;
            if (busy != null) {
                busy.interrupt();
            }
            all.reversed().forEach(hook -> inform(hook, it -> it.close(why)));
        }
    }

    private void inform(H hook, Consumer<H> news) {
        try {
            news.accept(hook);
        } catch (RuntimeException e) {
            logFault(e);
        }
    }

    private void run(Step step) throws HookFailure, InterruptedException {
        try {
            step.run();
        } catch (HookFailure e) {
            requireUninterrupted();
            throw e;
        } catch (IOException e) {
            requireUninterrupted();
            throw HookFailure.passing("Setup Failure", Words.of(e));
        } catch (RuntimeException e) {
            requireUninterrupted();
            logFault(e);
            // Its message was not written for the public, and may quote a secret.
            throw HookFailure.passing(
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
