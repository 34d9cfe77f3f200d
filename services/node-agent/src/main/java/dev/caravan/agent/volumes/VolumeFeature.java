package dev.caravan.agent.volumes;

import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.Mount;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.model.job.VolumeMount;
import dev.caravan.model.job.VolumeRequest;
import dev.caravan.model.node.HostVolume;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Optional;

/** The volume feature turns each {@code volume_mount} into a mount of one of the node's host volumes. */
public final class VolumeFeature implements Feature {
    private static final String FAILED = "Setup Failure";

    @Override
    public Stage stage() {
        return Stage.STORAGE;
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext task) {
        return task.task().volumeMounts().isEmpty() ? Optional.empty() : Optional.of(new Mounter(task));
    }

    private record Mounter(TaskContext task) implements TaskHook {
        @Override
        public Launch adjust(Launch launch) throws HookFailure {
            var mounts = new ArrayList<>(launch.mounts());
            for (VolumeMount wanted : task.task().volumeMounts()) {
                mounts.add(mount(wanted));
            }
            return launch.withMounts(mounts);
        }

        private Mount mount(VolumeMount wanted) throws HookFailure {
            VolumeRequest request =
                    Objects.requireNonNull(task.group().volumes().get(wanted.volume()));
            HostVolume volume = offered(request);
            Path source = Path.of(volume.path());
            // Docker would make an empty folder, and the task would take its data for lost.
            if (!Files.exists(source)) {
                throw HookFailure.retryable(FAILED, "the path of host volume \"" + volume.name() + "\" does not exist");
            }
            boolean readOnly = volume.readOnly()
                    || request.readOnly()
                    || wanted.readOnly()
                    || request.accessMode().endsWith("reader-only");
            try {
                return new Mount(
                        source,
                        task.environment().interpolate(wanted.destination()),
                        readOnly,
                        Mount.Propagation.named(wanted.propagationMode()),
                        wanted.selinuxLabel());
            } catch (StartFailure e) {
                throw HookFailure.permanent(FAILED, e.reason());
            }
        }

        private HostVolume offered(VolumeRequest request) throws HookFailure {
            if (!request.type().equals("host")) {
                throw HookFailure.permanent(FAILED, request.type() + " volumes are not supported");
            }
            String name = request.source()
                    + (request.perAlloc() ? "[" + task.allocation().index() + "]" : "");
            HostVolume volume = task.node().hostVolumes().get(name);
            if (volume == null) {
                throw HookFailure.permanent(FAILED, "this node has no host volume \"" + name + "\"");
            }
            return volume;
        }
    }
}
