package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.RestartOrder;
import dev.caravan.agent.checks.CheckRunner;
import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.driver.WindowSize;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.files.ConfinedFolder;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * An allocation handle is what an operator can see of an allocation on this node, and do to it. A bad request throws
 * {@link IllegalArgumentException}.
 */
public final class AllocHandle {
    private final AllocRunner runner;
    private final AllocFolder folder;

    AllocHandle(AllocRunner runner, AllocFolder folder) {
        this.runner = runner;
        this.folder = folder;
    }

    public ConfinedFolder files() throws IOException {
        return new ConfinedFolder(folder);
    }

    public TaskState task(String name) {
        Map<String, TaskState> states = runner.state().record().states();
        TaskState state = states.get(name);
        if (state == null) {
            throw new IllegalArgumentException(
                    "unknown task name \"" + name + "\"; the allocation has " + String.join(", ", states.keySet()));
        }
        return state;
    }

    /** Returns the runs under way, by task. */
    public Map<String, Run> runs() {
        var runs = new TreeMap<String, Run>();
        runner.tasks().forEach((name, task) -> task.current().ifPresent(run -> runs.put(name, run)));
        return runs;
    }

    /** Returns the latest results of the checks of services with {@code provider = "nomad"}. */
    public List<CheckRunner.Latest> checks() {
        return runner.serviceMonitor().map(ServiceMonitor::latest).orElse(List.of());
    }

    public AllocId id() {
        return runner.state().id();
    }

    public Allocation assigned() {
        return runner.state().assigned();
    }

    public Command exec(String task, List<String> words) throws IOException {
        task(task);
        return running(task).values().iterator().next().exec(words);
    }

    public Command execInTerminal(String task, List<String> words, WindowSize size) throws IOException {
        task(task);
        return running(task).values().iterator().next().execInTerminal(words, size);
    }

    /** Signals a task, or all that run if its name is empty. */
    public void signal(String task, Signal signal) throws IOException {
        for (String name : running(task).keySet()) {
            TaskRunner each = runner.tasks().get(name);
            if (each != null) {
                each.signal(signal, "");
            }
        }
    }

    /** Restarts a task by the ordered path, or all that run if its name is empty. */
    public void restart(String task) {
        var order = new RestartOrder("User requested task to restart", false);
        running(task);
        TaskRunner named = runner.tasks().get(task);
        boolean taken = task.isEmpty()
                ? TaskRunner.restartJointly(runner.state(), runner.tasks().values(), order)
                : named != null && named.restart(order);
        if (!taken) {
            throw new IllegalArgumentException(
                    task.isEmpty() ? "the allocation is stopping" : "task \"" + task + "\" is stopping");
        }
    }

    /** Runs every task again, those that have finished too, in the order of their lifecycle. */
    public void restartAll() throws IOException {
        if (!runner.state().restartJointly(true)) {
            throw new IllegalArgumentException("the allocation is not running");
        }
        runner.state().save();
    }

    private Map<String, Run> running(String task) {
        Map<String, Run> runs = runs();
        if (!task.isEmpty()) {
            task(task);
            runs.keySet().retainAll(Set.of(task));
        }
        if (runs.isEmpty()) {
            throw new IllegalArgumentException(
                    task.isEmpty() ? "no task is running" : "task \"" + task + "\" is not running");
        }
        return runs;
    }
}
