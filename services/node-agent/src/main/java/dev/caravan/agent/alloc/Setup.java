package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.Words;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.DispatchPayload;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Task;
import dev.caravan.workload.env.TaskEnvironment;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What an allocation needs before its tasks can start: its job, its turn, its folders and its network. */
record Setup(
        AllocState state,
        Surroundings surroundings,
        Turns turns,
        AllocScope scope,
        Function<AllocId, Optional<AllocState>> neighbours) {
    /** Returns false if a stop came first, with nothing yet to stop. */
    boolean fetchJob() throws IOException, InterruptedException {
        SpecHash hash = state.assigned().specHash();
        CompletableFuture<Job> job = surroundings.specs().get(hash);
        state.wakeWhenDone(job);
        state.await(() -> job.isDone() || isPointless());
        if (isPointless()) {
            return false;
        }
        try {
            scope.use(hash, job.get());
            return true;
        } catch (ExecutionException e) {
            throw new IOException("the job cannot be fetched: " + Words.of(e), e);
        }
    }

    /** Returns false if a stop came first. */
    boolean awaitTurn() throws InterruptedException {
        Set<String> shared = state.group().networks().stream()
                .flatMap(network -> network.ports().stream())
                .filter(Port::ignoreCollision)
                .map(Port::label)
                .collect(Collectors.toSet());
        state.await(() -> state.standing() != AllocState.Standing.UNHEARD);
        while (!state.isStopWanted()) {
            Optional<Turns.Wait> wait = turns.tryTake(state, shared);
            if (wait.isEmpty()) {
                return true;
            }
            state.tell(Words.event("Waiting", wait.get().message()));
            state.report();
            state.wakeWhenDone(wait.get().over());
            state.await(() -> wait.get().over().isDone() || state.isStopWanted());
        }
        return false;
    }

    /** Returns false if a stop came first. */
    boolean makeFolders() throws IOException, InterruptedException {
        List<Task> tasks = state.group().tasks();
        boolean passable = false;
        for (Task task : tasks) {
            passable |= !driverOf(task).type().hasOwnRoot() && !task.user().isEmpty();
        }
        state.tell(Words.event("Task Setup", "Building Task Directory"));
        surroundings
                .store()
                .folder(state.id())
                .create(tasks.stream().map(Task::name).toList(), passable);
        try {
            if (Inheritance.isWanted(scope)
                    && !new Hooks<>(state, List.of(new Inheritance(scope, neighbours))).prepare(state::isStopWanted)) {
                return false;
            }
        } catch (HookFailure e) {
            throw new IOException(e.reason(), e);
        }
        for (Task task : tasks) {
            writePayload(task);
        }
        openSecrets();
        return true;
    }

    private void writePayload(Task task) throws IOException {
        DispatchPayload wanted = task.dispatchPayload();
        if (wanted == null || state.job().payload().isEmpty()) {
            return;
        }
        var files = new TaskFiles(scope.folder().task(task.name()), false);
        String path = "local/" + wanted.file();
        if (!files.resolve(path).startsWith(files.folder().local())) {
            throw new IOException(
                    "dispatch_payload: \"" + wanted.file() + "\" is not a file in the task's local folder");
        }
        files.replace(path, Base64.getDecoder().decode(state.job().payload()), 0644, Owner.AGENT);
    }

    /** Also for a new agent, since a restart of the machine takes them away. */
    void openSecrets() throws IOException, InterruptedException {
        for (Task task : state.group().tasks()) {
            surroundings
                    .secrets()
                    .open(scope.folder().task(task.name()), task.resources().secretsMb());
        }
    }

    /** Nothing for a group on the host's network. */
    Optional<GroupNetworks.Joined> joinNetwork() throws IOException, InterruptedException {
        Optional<Network> own = state.group().networks().stream()
                .filter(network -> !network.mode().isEmpty() && !network.mode().equals("host"))
                .findFirst();
        if (own.isEmpty()) {
            return Optional.empty();
        }
        if (state.record().prepared()) {
            Optional<GroupNetworks.Joined> found = surroundings.networks().find(state.id());
            if (found.isPresent()) {
                return found;
            }
            // Whatever still runs is in a namespace that nothing can reach or join.
            discardRuns();
        }
        // A record must exist first, or a new agent would take the network for a stray.
        state.save();
        GroupNetworks.Joined joined =
                surroundings.networks().make(wish(own.get()), message -> state.tell(Words.event("Driver", message)));
        state.change(it -> it.withNetwork(joined.status()));
        return Optional.of(joined);
    }

    Driver driverOf(Task task) throws IOException {
        Driver driver = surroundings.drivers().get(task.driver());
        if (driver == null) {
            throw new IOException("this node has no " + task.driver() + " driver");
        }
        return driver;
    }

    void discardRuns() throws IOException, InterruptedException {
        for (String name :
                state.group().tasks().stream().map(Task::driver).distinct().toList()) {
            Driver driver = surroundings.drivers().get(name);
            if (driver != null) {
                driver.discard(state.id());
            }
        }
    }

    private boolean isPointless() {
        return state.isStopWanted() && !state.record().prepared();
    }

    private GroupNetworks.Request wish(Network network) {
        Allocation allocation = state.assigned();
        var environment = TaskEnvironment.ofGroup(
                state.job(), allocation, surroundings.node().get());
        var arguments = new TreeMap<String, String>();
        for (String name :
                List.of("NOMAD_ALLOC_ID", "NOMAD_JOB_ID", "NOMAD_GROUP_NAME", "NOMAD_NAMESPACE", "NOMAD_REGION")) {
            // CNI has no way to escape these two.
            environment
                    .lookup(name)
                    .filter(value -> !value.matches(".*[;=].*"))
                    .ifPresent(value -> arguments.put(name, value));
        }
        if (network.cni() != null) {
            arguments.putAll(environment.interpolate(network.cni().args()));
        }
        return new GroupNetworks.Request(
                state.id(),
                network.mode(),
                environment.interpolate(network.hostname()),
                arguments,
                allocation.allocatedResources().shared().ports(),
                state.group().tasks().stream()
                        .flatMap(task -> DriverType.named(task.driver()).stream())
                        .anyMatch(type -> type.networkNamespace() == DriverType.NetworkNamespace.HELD_BY_A_CONTAINER));
    }
}
