package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.Signal;
import dev.caravan.model.job.Task;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;

/** The task killer ends a run by its {@code kill_signal}, and by SIGKILL after its {@code kill_timeout}. */
final class TaskKiller {
    private static final System.Logger LOG = System.getLogger(TaskKiller.class.getName());
    /** A kill that the driver could not deliver is sent again. */
    private static final Duration RESEND_INTERVAL = Duration.ofSeconds(2);

    private TaskKiller() {}

    /** Returns once the run has exited, which must wake the state's waiters. */
    static void kill(Run run, Task task, AllocState state) throws InterruptedException {
        Duration timeout = task.killTimeout();
        Signal signal = Signal.named(task.killSignal()).orElse(run.stopSignal());
        var event = TaskEvents.now(
                        "Killing",
                        "Sent " + signal + ". Waiting " + TaskEvents.duration(timeout) + " before force killing")
                .withDetails(Map.of("kill_timeout", TaskEvents.duration(timeout)));
        state.addEvent(task.name(), event);
        for (Duration wait = timeout; ; wait = RESEND_INTERVAL, signal = Signal.KILL) {
            try {
                run.signal(signal);
            } catch (IOException e) {
                LOG.log(Level.WARNING, "Cannot signal task {0} of allocation {1}: {2}", task.name(), state.id(), e);
            }
            if (state.await(run.exit()::isDone, wait)) {
                return;
            }
        }
    }
}
