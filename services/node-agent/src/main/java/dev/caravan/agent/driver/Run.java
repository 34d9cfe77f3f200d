package dev.caravan.agent.driver;

import dev.caravan.model.alloc.DriverNetwork;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A run is one life of a task, from its start until it is released. */
public interface Run {
    /** Completes once nothing of the run is left alive and its output is in the logs. It never fails. */
    CompletableFuture<Exit> exit();

    /** The signal that asks it to stop, where the job names none. */
    Signal stopSignal();

    /** Does nothing if the run has exited. */
    void signal(Signal signal) throws IOException;

    Optional<DriverNetwork> network();

    RunUsage usage() throws IOException;

    /** Runs a further command with the task's files, network, user and environment. */
    Command exec(List<String> words) throws IOException;

    /** The same in a terminal: all output comes as {@code stdout}, and closing {@code stdin} types Ctrl-D. */
    Command execInTerminal(List<String> words, WindowSize size) throws IOException;

    /** Changes the cores that it may use, unless its own {@code config} chose them. */
    void moveTo(List<Integer> cores) throws IOException;

    /** Forgets a run that has exited. Call it only once the outcome is recorded. */
    void release() throws IOException;
}
