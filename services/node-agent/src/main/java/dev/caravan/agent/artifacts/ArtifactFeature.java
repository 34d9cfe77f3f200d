package dev.caravan.agent.artifacts;

import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.Stored;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.format.Format;
import dev.caravan.model.job.Artifact;
import dev.caravan.model.text.Texts;
import dev.caravan.workload.env.TaskEnvironment;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The artifact feature fetches a task's artifacts in their order, before its first start. A restart fetches only those
 * that failed.
 */
public final class ArtifactFeature implements Feature {
    /** This note counts how many of a task's artifacts are in place. They cannot change within an allocation. */
    @Format("artifacts-fetched")
    record Fetched(int count) {}

    private static final String FAILED = "Failed Artifact Download";
    private static final int LONGEST_URL = 120;

    private final ArtifactLimits limits;

    public ArtifactFeature(ArtifactLimits limits) {
        this.limits = limits;
    }

    @Override
    public Stage stage() {
        return Stage.ARTIFACTS;
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext task) {
        return task.task().artifacts().isEmpty() ? Optional.empty() : Optional.of(new Fetcher(task, limits));
    }

    private record Fetcher(TaskContext task, ArtifactLimits limits) implements TaskHook {
        @Override
        public void prepare() throws HookFailure, IOException, InterruptedException {
            List<Artifact> all = task.task().artifacts();
            Stored<Fetched> note = task.loadNote(Fetched.class);
            if (note.damaged() && hasStarted()) {
                // A start proves that all were in place, and to fetch them again would undo the task's changes to them.
                task.saveNote(new Fetched(all.size()));
                return;
            }
            for (int next = note.value().map(Fetched::count).orElse(0); next < all.size(); next++) {
                task.emitEvent("Downloading Artifacts", "Client is downloading artifacts");
                fetchOrFail(all.get(next));
                task.saveNote(new Fetched(next + 1));
            }
        }

        private boolean hasStarted() {
            TaskState state =
                    task.workload().allocation().taskStates().get(task.task().name());
            return state != null && state.startedAt() != null;
        }

        private void fetchOrFail(Artifact artifact) throws HookFailure, IOException, InterruptedException {
            Path work = task.scratch().resolve("artifact");
            try {
                fetch(artifact, work);
            } catch (IOException e) {
                String written = artifact.getterSource();
                String shown = ArtifactSource.shown(
                        written.contains("secret.")
                                ? written
                                : task.environment().interpolate(written));
                String cause =
                        e instanceof FileSystemException || e.getMessage() == null ? e.toString() : e.getMessage();
                // A long URL must not push the cause out of the event.
                String message =
                        "Failed to download artifact \"" + Texts.shortened(shown, LONGEST_URL) + "\": " + cause;
                boolean permanent = e instanceof TaskFiles.Escape
                        || (e instanceof ArtifactFailure failure && failure.isPermanent());
                throw permanent ? HookFailure.permanent(FAILED, message) : HookFailure.retryable(FAILED, message);
            } finally {
                Disk.deleteTree(work);
            }
        }

        private void fetch(Artifact artifact, Path work) throws IOException, InterruptedException {
            TaskEnvironment environment = task.environment();
            var source = ArtifactSource.parse(
                    environment.interpolate(artifact.getterSource()),
                    environment.interpolate(artifact.getterOptions()));
            boolean asFile = artifact.getterMode().equals("file");
            // A default destination ends as the source does, with its query.
            String written = asFile ? artifact.relativeDest().replaceFirst("(?s)\\?.*", "") : artifact.relativeDest();
            String destination = environment.interpolate(written);
            task.files().resolve(destination);
            if (artifact.getterMode().equals("dir")
                    && source.protocol() == ArtifactSource.Protocol.HTTP
                    && ArchiveType.of(source).isEmpty()) {
                throw ArtifactFailure.permanent("mode \"dir\" needs an archive or a git repository");
            }
            var installer = new ArtifactInstaller(task.files(), destination, artifact.chown() ? owner() : Owner.AGENT);
            Path tree = new Download(
                            source,
                            environment.interpolate(artifact.getterHeaders()),
                            artifact.getterInsecure(),
                            limits,
                            task.budget())
                    .into(work);
            Disk.syncTree(tree);
            if (asFile) {
                installer.asFile(tree);
            } else {
                installer.asFolder(tree);
            }
        }

        private Owner owner() throws IOException, InterruptedException {
            if (task.task().user().isEmpty()) {
                boolean asNobody = DriverType.named(task.task().driver())
                        .filter(type -> type.defaultUser() == DriverType.DefaultUser.NOBODY)
                        .isPresent();
                return asNobody ? Owner.named("nobody").orElse(Owner.AGENT) : Owner.AGENT;
            }
            return task.owner()
                    .orElseThrow(() -> ArtifactFailure.permanent(
                            "chown: this node has no user \"" + task.task().user() + "\""));
        }
    }
}
