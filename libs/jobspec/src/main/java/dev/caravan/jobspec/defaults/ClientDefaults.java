package dev.caravan.jobspec.defaults;

import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.schema.Member;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Service;
import dev.caravan.model.text.Texts;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Client defaults are those that Nomad's API clients apply, and that {@code /v1/jobs/parse} shows when asked to
 * canonicalize.
 */
public final class ClientDefaults {
    static final int LONGEST_NAME = 256;

    private static final long DEFAULT_CPU = 100;

    private static final List<String> THRESHOLDS =
            List.of("SuccessBeforePassing", "FailuresBeforeCritical", "FailuresBeforeWarning");

    private final BlockDraft job;
    private final String type;

    private ClientDefaults(BlockDraft job) {
        this.job = job;
        type = job.has("Type") ? job.text("Type") : "service";
    }

    /** Applying them twice changes nothing. */
    public static void apply(BlockDraft job) {
        new ClientDefaults(job).job();
    }

    private void job() {
        job.fill("Name", job.text("ID"));
        if (isLongRunning()) {
            job.ensure("Update");
        }
        for (BlockDraft group : job.blocks("TaskGroups")) {
            group(group);
        }
        declared(job);
    }

    private boolean isLongRunning() {
        return type.equals("service") || type.equals("system");
    }

    private void group(BlockDraft group) {
        BlockDraft scaling = group.block("Scaling");
        group.fill("Count", scaling != null && scaling.has("Min") ? scaling.number("Min") : 1L);
        if (scaling != null) {
            scaling.fill("Min", group.number("Count"));
            scaling.fill("Type", "horizontal");
        }
        group.ensure("EphemeralDisk");
        group.inherit("Update", job.block("Update"));
        group.inherit("Migrate", job.block("Migrate"));
        group.inherit("ReschedulePolicy", job.block("Reschedule"));
        if (type.equals("service")) {
            group.ensure("Migrate");
        }
        reschedule(group);
        BlockDraft restart = group.ensure("RestartPolicy");
        restart.fill("Attempts", isLongRunning() ? 2L : 3L);
        restart.fill("Interval", (isLongRunning() ? Duration.ofMinutes(30) : Duration.ofDays(1)).toNanos());
        String name = nameOf(job) + "-" + nameOf(group);
        for (BlockDraft service : group.blocks("Services")) {
            service(service, name);
        }
        for (BlockDraft task : group.blocks("Tasks")) {
            task.inherit("RestartPolicy", restart);
            task(task, name + "-" + nameOf(task));
        }
    }

    private void reschedule(BlockDraft group) {
        if (type.equals("service")) {
            BlockDraft policy = group.ensure("ReschedulePolicy");
            policy.fill("Delay", Duration.ofSeconds(30).toNanos());
            policy.fill("DelayFunction", "exponential");
            policy.fill("MaxDelay", Duration.ofHours(1).toNanos());
            policy.fill("Unlimited", true);
        } else if (type.equals("batch")) {
            BlockDraft policy = group.ensure("ReschedulePolicy");
            policy.fill("Attempts", 1L);
            policy.fill("Interval", Duration.ofDays(1).toNanos());
            policy.fill("Delay", Duration.ofSeconds(5).toNanos());
            policy.fill("DelayFunction", "constant");
        }
    }

    private static void task(BlockDraft task, String serviceName) {
        task.ensure("Resources");
        task.ensure("LogConfig");
        BlockDraft lifecycle = task.block("Lifecycle");
        if (lifecycle != null && !lifecycle.has("Hook") && !lifecycle.flag("Sidecar")) {
            task.clear("Lifecycle");
        }
        for (BlockDraft service : task.blocks("Services")) {
            service(service, serviceName);
        }
        for (BlockDraft template : task.blocks("Templates")) {
            if (template.text("ChangeMode").equals("signal")) {
                template.fill("ChangeSignal", "SIGHUP");
            }
            template.set("ChangeSignal", template.text("ChangeSignal").toUpperCase(Locale.ROOT));
        }
        for (BlockDraft artifact : task.blocks("Artifacts")) {
            String source = artifact.text("GetterSource");
            boolean file = artifact.text("GetterMode").equals("file");
            artifact.fill("RelativeDest", "local/" + (file ? source.substring(source.lastIndexOf('/') + 1) : ""));
        }
        for (BlockDraft plugin : task.blocks("CSIPluginConfig")) {
            unsetIfZero(plugin, "HealthTimeout");
        }
    }

    private static void service(BlockDraft service, String name) {
        service.fill("Name", name);
        service.fill("OnUpdate", "require_healthy");
        for (BlockDraft check : service.blocks("Checks")) {
            check.fill("OnUpdate", service.text("OnUpdate"));
            for (String threshold : THRESHOLDS) {
                check.set(threshold, Math.max(0, check.number(threshold)));
            }
            checkRestart(check, service.block("CheckRestart"));
        }
        for (BlockDraft weights : service.blocks("Weights")) {
            unsetIfZero(weights, "Passing");
            unsetIfZero(weights, "Warning");
        }
        for (BlockDraft connect : service.blocks("Connect")) {
            for (BlockDraft sidecar : connect.blocks("SidecarTask")) {
                sidecar.ensure("Resources");
                sidecar.ensure("LogConfig");
            }
        }
    }

    /** API JSON cannot tell an unset limit from 0, nor an unset flag from false, so those inherit too. */
    private static void checkRestart(BlockDraft check, @Nullable BlockDraft outer) {
        BlockDraft inner = check.block("CheckRestart");
        if (inner != null && outer != null) {
            unsetIfZero(inner, "Limit");
            if (!inner.flag("IgnoreWarnings")) {
                inner.clear("IgnoreWarnings");
            }
        }
        check.inherit("CheckRestart", outer);
    }

    /** For building other names from. One that is cut here is refused later, and must not be copied many times first. */
    static String nameOf(BlockDraft block) {
        String name = block.text("Name");
        return Texts.cut(name, LONGEST_NAME);
    }

    private static void unsetIfZero(BlockDraft block, String name) {
        if (block.number(name) == 0) {
            block.clear(name);
        }
    }

    static void declared(BlockDraft block) {
        if (block.shape().type() == Resources.class) {
            block.fill("CPU", block.number("Cores") > 0 ? 0L : DEFAULT_CPU);
        }
        for (Member member : block.shape().defaulted()) {
            if (!block.has(member)) {
                block.set(member, member.declaredDefault());
            }
        }
        for (Member member : block.shape().nesting()) {
            if (block.get(member) != null && !staysAsWritten(block, member)) {
                for (BlockDraft child : block.blocks(member)) {
                    declared(child);
                }
            }
        }
    }

    /** These only lend their members to other blocks, or get their defaults from the server. */
    private static boolean staysAsWritten(BlockDraft block, Member member) {
        return switch (member.jsonName()) {
            case "Reschedule", "ScalingPolicies" -> true;
            case "Migrate" -> block.shape().type() == Job.class;
            case "CheckRestart" -> block.shape().type() == Service.class;
            default -> false;
        };
    }
}
