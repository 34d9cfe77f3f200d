package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.feature.HookContext;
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

/** The allocation setup gets what tasks need before they can start: the job, the ports, the folders and the network. */
record AllocSetup(
        AllocState state,
        NodeServices nodeServices,
        PortHandover portHandover,
        DefaultAllocContext context,
        Function<AllocId, Optional<AllocState>> localAllocations) {
    /** Returns false if a stop came first, with nothing yet to stop. */
    boolean fetchJob() throws IOException, InterruptedException {
        SpecHash hash = state.assigned().specHash();
        CompletableFuture<Job> job = nodeServices.specs().get(state.assigned().jobKey(), hash);
        state.wakeWhenDone(job);
        state.await(() -> job.isDone() || isCancelled());
        if (isCancelled()) {
            return false;
        }
        try {
            context.useJob(hash, job.get());
            return true;
        } catch (ExecutionException e) {
            throw new IOException("the job cannot be fetched: " + TaskEvents.describe(e), e);
        }
    }

    /** Returns false if a stop came first. */
    boolean awaitPorts() throws InterruptedException {
        Set<String> shared = state.group().networks().stream()
                .flatMap(network -> network.ports().stream())
                .filter(Port::ignoreCollision)
                .map(Port::label)
                .collect(Collectors.toSet());
        state.await(() -> state.assignmentStatus() != AllocState.AssignmentStatus.NOT_HEARD_YET);
        while (!state.isStopWanted()) {
            Optional<PortHandover.Wait> wait = portHandover.tryClaim(state, shared);
            if (wait.isEmpty()) {
                return true;
            }
            state.addEventToAll(TaskEvents.now("Waiting", wait.get().message()));
            state.report();
            state.wakeWhenDone(wait.get().released());
            state.await(() -> wait.get().released().isDone() || state.isStopWanted());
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
        state.addEventToAll(TaskEvents.now("Task Setup", "Building Task Directory"));
        nodeServices
                .store()
                .folder(state.id())
                .create(tasks.stream().map(Task::name).toList(), passable);
        try {
            if (EphemeralDiskHook.isWanted(context)
                    && !new HookChain<>(state, List.of(new EphemeralDiskHook(context, localAllocations)))
                            .prepare(state::isStopWanted)) {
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
        var files = new TaskFiles(context.folder().task(task.name()), DriverType.Isolation.NONE);
        String path = "local/" + wanted.file();
        if (!files.resolve(path).startsWith(files.folder().local())) {
            throw new IOException(
                    "dispatch_payload: \"" + wanted.file() + "\" is not a file in the task's local folder");
        }
        files.replace(path, Base64.getDecoder().decode(state.job().payload()), 0644, Owner.AGENT);
    }

    /** A new agent calls this too, since a restart of the machine takes the secrets folders away. */
    void openSecrets() throws IOException, InterruptedException {
        for (Task task : state.group().tasks()) {
            nodeServices
                    .secrets()
                    .open(context.folder().task(task.name()), task.resources().secretsMb());
        }
    }

    /** Returns nothing for a group on the host's network. */
    Optional<GroupNetworks.Joined> joinNetwork() throws IOException, InterruptedException {
        Optional<Network> own = ownNetwork();
        if (own.isEmpty()) {
            return Optional.empty();
        }
        repairNetwork();
        if (state.record().prepared()) {
            Optional<GroupNetworks.Joined> found = nodeServices.networks().find(state.id(), this::tell);
            if (found.isPresent()) {
                return found;
            }
            // Whatever still runs is in a namespace that nothing can reach or join.
            discardRuns();
        }
        // A record must exist first, or a new agent would take the network for a stray.
        state.save();
        GroupNetworks.Joined joined = nodeServices.networks().make(wish(own.get()), this::tell);
        state.change(it -> it.withNetwork(joined.status()));
        return Optional.of(joined);
    }

    /** The file of a group's network is all that leads to its ports and its address, so a damaged one is written anew. */
    void repairNetwork() throws IOException {
        Optional<Network> own = state.hasJob() ? ownNetwork() : Optional.empty();
        if (own.isPresent()
                && nodeServices
                        .networks()
                        .repair(wish(own.get()), state.record().network())) {
            state.addEventToAll(TaskEvents.now(
                    HookContext.NOTE_DAMAGED,
                    "The agent's file of the group's network was damaged, and has been written anew"));
        }
    }

    private Optional<Network> ownNetwork() {
        return state.group().networks().stream()
                .filter(network -> !network.mode().isEmpty() && !network.mode().equals("host"))
                .findFirst();
    }

    Driver driverOf(Task task) throws IOException {
        Driver driver = nodeServices.drivers().get(task.driver());
        if (driver == null) {
            throw new IOException("this node has no " + task.driver() + " driver");
        }
        return driver;
    }

    void discardRuns() throws IOException, InterruptedException {
        for (String name :
                state.group().tasks().stream().map(Task::driver).distinct().toList()) {
            Driver driver = nodeServices.drivers().get(name);
            if (driver != null) {
                driver.discard(state.id());
            }
        }
    }

    private void tell(String progress) {
        state.addEventToAll(TaskEvents.now("Driver", progress));
    }

    private boolean isCancelled() {
        return state.isStopWanted() && !state.record().prepared();
    }

    private GroupNetworks.Request wish(Network network) {
        Allocation allocation = state.assigned();
        var environment = TaskEnvironment.ofGroup(
                state.job(), allocation, nodeServices.node().get());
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
