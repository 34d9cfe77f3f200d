package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.model.job.Action;
import dev.caravan.model.job.Artifact;
import dev.caravan.model.job.LogConfig;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Template;
import dev.caravan.model.job.VolumeMount;
import java.util.List;
import java.util.Locale;

/** These rules validate a task. */
final class TaskRules extends BlockRules {
    /** A task's name is also its folder's, beside {@code alloc}, and starts the names of its log files. */
    private static final int LONGEST_NAME = 200;

    private static final List<String> SIGNALS =
            List.of(("ABRT ALRM BUS CHLD CONT FPE HUP ILL INT IO IOT KILL PIPE PROF PWR QUIT SEGV STOP"
                            + " SYS TERM TRAP TSTP TTIN TTOU URG USR1 USR2 VTALRM WINCH XCPU XFSZ")
                    .split(" ", -1));

    private final TaskGroup group;
    private final Task task;

    TaskRules(TaskGroup group, Task task, JobFindings findings) {
        super(findings);
        this.group = group;
        this.task = task;
    }

    void check() {
        String name = task.name();
        name(name, LONGEST_NAME, task, "Name");
        require(name.indexOf('/') < 0 && name.indexOf('\\') < 0, task, "Name", "cannot hold a slash");
        require(
                !name.equals(".") && !name.equals("..") && !name.equals("alloc"),
                task,
                "Name",
                "is reserved: a task's folder has its name");
        new DriverRules(group, task, findings).check();
        noNul(task.env(), task, "Env");
        for (String variable : task.env().keySet()) {
            if (variable.isEmpty() || variable.indexOf('=') >= 0) {
                findings.problem(task, "Env", variable, "the name of a variable cannot be empty or hold \"=\"");
            }
        }
        noNul(task.meta(), task, "Meta");
        signal(task.killSignal(), task, "KillSignal");
        resources(task.resources());
        logs(task.logConfig());
        distinct(task.templates(), Template::destPath, "DestPath", "destination");
        task.templates().forEach(this::template);
        for (Artifact artifact : task.artifacts()) {
            required(artifact.getterSource(), artifact, "GetterSource");
            inside(artifact.relativeDest(), artifact, "RelativeDest");
        }
        if (task.dispatchPayload() != null) {
            inside(task.dispatchPayload().file(), task.dispatchPayload(), "File");
        }
        task.volumeMounts().forEach(this::mount);
        distinct(task.actions(), Action::name, "Name", "action");
        new SecretRules(task, this, findings).check();
    }

    void signal(String signal, Object block, String member) {
        String upper = signal.toUpperCase(Locale.ROOT);
        String bare = upper.startsWith("SIG") ? upper.substring("SIG".length()) : upper;
        if (!signal.isEmpty() && !SIGNALS.contains(bare)) {
            String hint = Phrases.didYouMean(
                    "SIG" + bare, SIGNALS.stream().map(name -> "SIG" + name).toList());
            findings.problem(block, member, "unknown signal " + Phrases.quote(signal) + hint);
        }
    }

    private void resources(Resources resources) {
        require(
                resources.cpu() > 0 || resources.cores() > 0,
                resources,
                "CPU",
                "must be at least 1, unless cores is set");
        require(resources.cpu() == 0 || resources.cores() == 0, resources, "Cores", "cannot be set together with cpu");
        require(
                resources.memoryMaxMb() <= 0 || resources.memoryMaxMb() >= resources.memoryMb(),
                resources,
                "MemoryMaxMB",
                "cannot be less than memory");
        require(resources.secretsMb() <= resources.memoryMb(), resources, "SecretsMB", "cannot be more than memory");
    }

    private void logs(LogConfig logs) {
        long needed = (long) logs.maxFiles() * logs.maxFileSizeMb();
        int disk = group.ephemeralDisk().sizeMb();
        if (needed >= disk && !logs.disabled() && !findings.isFaulty(group.ephemeralDisk(), "SizeMB")) {
            findings.problem(
                    task,
                    "LogConfig",
                    "log storage (%d MB) must be less than the group's ephemeral_disk size (%d MB)"
                            .formatted(needed, disk));
        }
    }

    private void template(Template template) {
        TemplateRules.check(template, findings);
        required(template.destPath(), template, "DestPath");
        inside(template.destPath(), template, "DestPath");
        require(
                !template.sourcePath().isEmpty() || !template.embeddedTmpl().isEmpty(),
                template,
                "",
                "needs source or data");
        require(
                template.perms().length() <= 5 && template.perms().chars().allMatch(c -> c >= '0' && c <= '7'),
                template,
                "Perms",
                "must be octal, such as \"0644\"");
        require(
                !template.changeMode().equals("script")
                        || (template.changeScript() != null
                                && !template.changeScript().command().isEmpty()),
                template,
                "ChangeScript",
                "is required, with a command, for change_mode \"script\"");
        if (template.changeMode().equals("signal")) {
            signal(template.changeSignal(), template, "ChangeSignal");
        }
    }

    /** A path starts in the task's folder, so it may go up once, to the allocation's. */
    void inside(String path, Object block, String member) {
        int depth = 1;
        for (String step : path.split("/", -1)) {
            depth += step.equals("..") ? -1 : step.isEmpty() || step.equals(".") ? 0 : 1;
            if (depth < 0) {
                findings.problem(block, member, "leads out of the allocation's folder");
                return;
            }
        }
    }

    private void mount(VolumeMount mount) {
        required(mount.volume(), mount, "Volume");
        if (!findings.isFull() && !group.volumes().containsKey(mount.volume())) {
            findings.problem(
                    mount,
                    "Volume",
                    "the group declares no volume " + Phrases.quote(mount.volume())
                            + Phrases.didYouMean(mount.volume(), group.volumes().keySet()));
        }
    }
}
